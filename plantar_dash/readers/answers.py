"""Which of a study's answers a file was read with."""

from collections.abc import Iterator, Mapping


class ConsultedAnswers(Mapping[str, str]):
    """Notes in `used` each answer that a reader looks up."""

    def __init__(self, answers: Mapping[str, str]) -> None:
        self._answers = answers
        self.used: dict[str, str] = {}

    def __getitem__(self, key: str) -> str:
        self.used[key] = self._answers[key]
        return self.used[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._answers)

    def __len__(self) -> int:
        return len(self._answers)

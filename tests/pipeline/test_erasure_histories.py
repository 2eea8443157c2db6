"""Random histories over IDs that are easily confused. The machine keeps its own account of what is whose."""

import io
import re
import shutil
import sqlite3
import tempfile
import zipfile
from collections import defaultdict
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import numpy as np
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import KIND, ProfileRequest, load_profiles
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import correcting, erasure, running
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.pipeline.importing import answer_question, import_files, waiting_files
from plantar_dash.study import audit, corrections, notes, outcomes, participants, recordings, references, results
from plantar_dash.study.checking import check
from plantar_dash.study.store import Study
from tests.builders import HEADER, rows_of, text_of, values
from tests.readers.test_plain import workbook

FORMER_NAMES = {
    "1": "Quixote",
    "12": "Dulcinea",
    "P01": "Sancho",
    "P01A": "Panza",
    "S01": "Rocinante",
    "S01-02": "Dapple",
}
IDS = list(FORMER_NAMES)
index = st.integers(0, 99)


def bytes_in(folder):
    """Of every file, and of what is packed in it."""
    found = []
    for path in folder.rglob("*"):
        if path.is_file():
            found.append(path.name.encode() + b"\n" + path.read_bytes())
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as packed:
                    found += map(packed.read, packed.namelist())
    return b"\n".join(found)


class Clinic(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.study = Study(self.root / "study", create=True)
        self.serial = count(1000)
        self.present = list(IDS)
        self.owners = {}
        self.used_by = {}
        self.replaced = set()  # Marks of samples that staff chose to give up.
        self.marks = defaultdict(list)  # Per person, byte strings that only their data has.
        self.sample_marks = {}  # The same per recording's first value, since recordings change hands.
        self.add("people.csv", text_of([["participant", "group"], *([one, "ab"[n % 2]] for n, one in enumerate(IDS))]))
        for who in range(len(IDS)):
            self.import_recording(who, 1, "L")

    def teardown(self):
        self.study.db.close()
        shutil.rmtree(self.root)

    def person(self, number):
        return self.present[number % len(self.present)]

    def add(self, name, content):
        (self.root / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return import_files(self.study, [(name, self.root / "file")])[0]

    def secret(self, person):
        self.marks[person].append(word := f"secret{next(self.serial)}x")
        return word

    def samples(self, person):
        serial = next(self.serial)
        foot = values(serial)
        foot[0, 0] = first = float(f"55.{serial}1")
        self.marks[person].append(str(first))
        self.sample_marks[np.float32(first)] = str(first)
        return foot

    def mark_of(self, entry):
        return self.sample_marks[recordings.signal(self.study, entry.id).values[0, 0]]

    def entry(self, number):
        entries = sorted(recordings.entries(self.study), key=lambda entry: entry.id)
        return entries[number % len(entries)]

    @rule(who=index, session=st.integers(1, 2), side=st.sampled_from("LR"))
    def import_recording(self, who, session, side):
        """A second file for one foot waits for an answer."""
        person = self.person(who)
        self.add(f"{person}_{session}_{side}.csv", text_of(rows_of(self.samples(person))))

    @rule(who=index)
    def import_a_copy(self, who):
        if recordings.entries(self.study):
            foot = recordings.signal(self.study, self.entry(who).id).values.astype(float).round(5)
            self.add("copy.csv", text_of(rows_of(foot)))

    @rule(who=index)
    def import_a_broken_file(self, who):
        self.add(f"{self.person(who)}_1_R.txt", "broken")

    @rule(who=index, other=index, session=st.integers(1, 3))
    def import_a_shared_table(self, who, other, session):
        rows = [["participant", "session", "side", *HEADER]]
        for person in dict.fromkeys((self.person(who), self.person(other))):
            rows += [[person, session, "L", *row] for row in rows_of(self.samples(person))[1:]]
        self.add(f"table{next(self.serial)}.csv", text_of(rows))

    @rule(chosen=st.lists(index, min_size=1, max_size=4), coded=st.booleans(), as_workbook=st.booleans())
    def import_a_sheet(self, chosen, coded, as_workbook):
        """With codes for sex it waits for an answer."""
        people = list(dict.fromkeys(map(self.person, chosen)))
        rows = [["bed", "participant", "sex", "age", "ulcer history"]]
        for person in people:
            age = 20 + next(self.serial) % 70
            rows.append([12, person, 1 if coded else "f", age, f"{self.secret(person)},\nas for {people[0]} too"])
        quoted = [[f'"{cell}"' for cell in row] for row in rows]
        content = workbook(People=rows) if as_workbook else text_of(quoted)
        self.add(f"sheet{next(self.serial)}", content)

    @rule(who=index)
    def rename(self, who):
        """Two more files under the former name are held and refused before it is corrected."""
        person = self.person(who)
        name = FORMER_NAMES[person]
        self.marks[person] += [name, name.casefold()]
        for extension in ("csv", "txt"):
            self.add(f"{name}_1_L.{extension}", text_of(rows_of(self.samples(person))))
        self.add(f"{name}_2_L.csv", "broken")
        notes.add(self.study, name.casefold(), self.secret(person))
        for entry in recordings.of_participant(self.study, name):
            correcting.correct_recording(
                self.study, entry.id, {"participant": person, "session": f"s{next(self.serial)}"}
            )

    @rule(which=index, answer=st.sampled_from(["keep-both", "replace", "skip"]))
    def answer(self, which, answer):
        groups = [
            group for group in waiting_files(self.study) if group[0].file.split("_")[0] not in FORMER_NAMES.values()
        ]
        if groups:
            held = groups[which % len(groups)][0]
            before = {entry.id: self.mark_of(entry) for entry in recordings.entries(self.study)}
            answer_question(self.study, held.id, answer if answer in held.question.options else "skip")
            stored = {entry.id for entry in recordings.entries(self.study)}
            self.replaced |= {mark for entry_id, mark in before.items() if entry_id not in stored}

    @rule(which=index, other=index)
    def exclude(self, which, other):
        if recordings.entries(self.study):
            words = f"looks like {self.person(other)} in week 1, {next(self.serial)}"
            correcting.correct_recording(self.study, self.entry(which).id, {"excluded": words}, words)

    @rule(which=index, other=index)
    def move(self, which, other):
        if not recordings.entries(self.study):
            return
        entry, person = self.entry(which), self.person(other)
        if entry.imported_as and entry.imported_as.participant in FORMER_NAMES.values():
            return
        correcting.correct_recording(self.study, entry.id, {"participant": person, "session": f"s{next(self.serial)}"})
        mark = self.mark_of(entry)
        self.marks[entry.label.participant].remove(mark)
        self.marks[person].append(mark)

    @rule(who=index, other=index)
    def correct_details(self, who, other):
        person = self.person(who)
        reason = f"{self.secret(person)} not {self.person(other)}"
        correcting.correct_participant(
            self.study, person.casefold(), {"weight_kg": 50 + next(self.serial) % 99}, reason
        )

    @rule(who=index)
    def write_a_note(self, who):
        person = self.person(who)
        notes.add(self.study, person.casefold(), f"{self.secret(person)} with {' and '.join(self.present)} at 1.12 m")

    @rule(group=st.sampled_from("ab"))
    def save_a_result(self, group):
        with suppress(Refused):  # Too few feet may be left.
            result = running.run(self.study, PROFILES, ProfileRequest(Selection(groups=(group,))), review=False)
            references.save(self.study, result, f"group {group}")
            people = participants.everyone(self.study)
            used = [entry for entry in recordings.entries(self.study) if people[entry.label.key].group == group]
            self.used_by[result] = used

    def results_without(self, gone):
        own_ids = {entry_id for entry_id, owner in self.owners.items() if owner == gone}
        return {
            result
            for result, used in self.used_by.items()
            if not any(entry.id in own_ids or entry.label.participant == gone for entry in used)
        }

    @invariant()
    def note_owners(self):
        """Also of recordings that are replaced later."""
        self.owners |= {entry.id: entry.label.participant for entry in recordings.entries(self.study)}

    def account(self, gone, kept_results):
        """What everybody else has, as it should read once `gone` is erased."""
        study, key = self.study, gone.casefold()

        def words(text):
            return text and " ".join(
                "erased" if word == gone and not word.isdigit() else word for word in text.split(" ")
            )

        entries = [entry for entry in recordings.entries(study) if entry.label.key != key]
        people = {k: person for k, person in participants.everyone(study).items() if k != key}
        theirs = {("recording", str(entry_id)) for entry_id, owner in self.owners.items() if owner == gone}
        theirs.add(("participant", key))
        log = [one for one in corrections.log(study) if (one.changes[0].kind, one.changes[0].key) not in theirs]
        unnamed = {*IDS, *FORMER_NAMES.values()} - {gone, FORMER_NAMES[gone]}
        return {
            "recordings": {e.id: (e.label, words(e.marks.excluded), e.digest) for e in entries},
            "details": {k: (p.sex, p.age_years, p.weight_kg, words(p.ulcer_history)) for k, p in people.items()},
            "notes": {k: [words(note.text) for note in notes.of_participant(study, k)] for k in people},
            "corrections": [(one.id, words(one.reason), one.in_force) for one in log],
            "audit": [(line.id, set(line.participants) & people.keys()) for line in audit.lines(study)],
            "problems": [
                (o.id, o.path, o.sha256) for o in outcomes.needing_attention(study) if o.file.split("_")[0] in unnamed
            ],
            "results": {
                stored.id: (stored.name, [foot.cluster for foot in load_profiles(study, stored.id).feet])
                for stored in results.listed(study, KIND)
                if stored.id in kept_results
            },
        }

    @precondition(lambda self: len(self.present) > 1)
    @rule(who=index)
    def erase(self, who):
        gone, study = self.person(who), self.study
        correcting.correct_participant(study, gone.casefold(), {"withdrawn": True})
        kept_results = self.results_without(gone)
        before = self.account(gone, kept_results)
        originals_before = bytes_in(study.originals)
        erasure.erase(study, gone.casefold())
        self.present.remove(gone)

        after = self.account(gone, kept_results)
        del after["audit"][0]  # The erasure's own line.
        assert after == before
        everything, originals = bytes_in(study.folder), bytes_in(study.originals)
        found = [everything.find(mark.encode()) for mark in self.marks[gone]]
        assert not [everything[max(at - 200, 0) : at + 100] for at in found if at >= 0]
        others = [mark.encode() for person in self.present for mark in set(self.marks[person]) - self.replaced]
        assert [mark for mark in others if mark in originals_before and mark not in originals] == []
        self.assert_unnamed(gone, originals)
        assert check(study, lambda *_: None).problems == []
        self.assert_corrections_can_be_undone()

    def assert_unnamed(self, gone, in_originals):
        with closing(sqlite3.connect(self.study.folder / "study.sqlite")) as db:
            text = "\n".join(db.iterdump())
        if gone.isdigit():  # Wherever an ID stands, and not where the number is a session or a bed.
            places = [
                rf'"(participant|subject|id)":"{gone}"',
                rf'"path":"{gone}_',
                rf'"(words|reason)":"{gone}[,:]',
                rf"participant from ({gone} to|\S+ to {gone}\b)",
                rf"(samples as|stored from) {gone}[,_]",
            ]
            assert [place for place in places if re.search(place, text)] == []
            assert not re.findall(rf"(?m)^{gone}[\t,]\d[\t,]L".encode(), in_originals)
        else:
            assert not re.findall(rf"(?i)(?<![a-z0-9]){gone}(?![a-z0-9]|-\d)", text + in_originals.decode("latin-1"))
        assert gone.casefold() not in {*audit.subjects(self.study), *participants.everyone(self.study)}

    def assert_corrections_can_be_undone(self):
        with suppress(StopIteration), self.study.transaction():
            for correction in corrections.log(self.study):
                if correction.in_force:
                    corrections.undo(self.study, correction.id)
            owners = {entry.label.participant for entry in recordings.entries(self.study)}
            assert owners <= {*self.present, *(FORMER_NAMES[person] for person in self.present)}
            raise StopIteration  # Rolls the undoing back.


TestClinic = Clinic.TestCase
# Shrinking a failure would take minutes.
TestClinic.settings = settings(max_examples=25, stateful_step_count=30, phases=[Phase.generate])

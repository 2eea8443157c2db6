from plantar_dash.pipeline.progress import words_for


def test_an_error_s_text_is_logged_only_for_a_developer(caplog, monkeypatch):
    error = ValueError("a cell of the file")
    assert "a cell" not in words_for(error) + caplog.text
    monkeypatch.setenv("PLANTAR_DASH_FULL_ERRORS", "1")
    assert "a cell" not in words_for(error)
    assert "ValueError: a cell of the file" in caplog.text

from plantar_dash.model.mentions import Mentions


def test_an_id_is_found_in_any_case_among_thousands():
    ids = Mentions([*(f"P{number:04}" for number in range(3000)), "YILDIZ", "İpek", "Weiß", "ΟΔΟΣ1"])
    text = "p0017, P2999 and P00170; yıldız, ipek, WEIß, οδος1"
    assert ids.replace(text, "X") == "X, X and P00170; X, X, X, X"


def test_an_id_inside_another_persons_id_stays():
    assert Mentions(["P01"], ["DEMO-P01", "P02"]).replace("demo-p01, P02 and P01", "X") == "demo-p01, P02 and X"

import re

from lodur_harness import scenarios
from lodur_harness.cli import main
from lodur_harness.validation import experiments


def test_one_command_writes_a_page_whose_figures_all_fit_and_whose_plots_exist(tmp_path, capsys):
    assert main(["validate", str(tmp_path / "new")]) == 0
    assert "28 of 28 figures fit" in capsys.readouterr().out
    page = (tmp_path / "new" / "validation.md").read_text(encoding="utf-8")
    assert "a game model, not a medical one" in page
    pictures = re.findall(r"\((pictures/.*\.png)\)", page)
    assert len(pictures) == 3
    assert all(10_000 < (tmp_path / "new" / picture).stat().st_size < 80_000 for picture in pictures)


def test_a_figure_that_does_not_fit_is_named_and_fails_the_command(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(experiments, "SUBJECT", experiments.SUBJECT.derive("calm", adrenaline_half_life_s=20))
    assert main(["validate", str(tmp_path)]) == 1
    assert "adrenaline to halve is 20" in capsys.readouterr().err
    assert "**no**" in (tmp_path / "validation.md").read_text(encoding="utf-8")


def test_a_file_in_place_of_the_folder_is_refused_in_one_line(tmp_path, capsys):
    (tmp_path / "taken").write_text("mine")
    assert main(["validate", str(tmp_path / "taken")]) == 2
    assert re.fullmatch(r"lodur: Cannot write into .*taken.*\n", capsys.readouterr().err)


def test_in_the_starve_scenario_the_being_hungers_faints_and_dies():
    measures = scenarios.start("starve").play().measures()
    assert measures["hungry_s"] < 180 and 300 < measures["passed_out_s"] < measures["died_s"] < 1200
    assert measures["final_bpm"] == 0


def test_one_meal_puts_death_off_and_regular_meals_save_it():
    unfed, fed_once, fed_late, stuffed = (
        scenarios.start("starve", settings=settings).play().measures()
        for settings in ({}, {"feed_after_s": 200}, {"feed_after_s": 300, "feed_every_s": 60}, {"feed_every_s": 0})
    )
    assert fed_once["died_s"] > unfed["died_s"] + 100
    assert "hungry_s" in fed_late and "passed_out_s" not in fed_late
    assert "hungry_s" not in stuffed and stuffed["food_lost"] > stuffed["food_given"] / 2

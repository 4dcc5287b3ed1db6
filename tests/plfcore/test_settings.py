import pytest

from plfcore.errors import UserError
from plfcore.settings import Settings
from plfcore.settings.load import load_settings


def test_later_sources_win(tmp_path):
    config = tmp_path / "run.toml"
    config.write_text("[phrases]\nmin_count = 4\n[space]\nwindow = 8\n")
    previous = {"space.vocabulary": 10, "run.partitions": 3, "gone.setting": 1}
    settings = load_settings(previous, "thesis", str(config), ["Space.Window = 9"])
    assert (settings.run.partitions, settings.space.vocabulary) == (3, 30_000)
    assert (settings.phrases.min_count, settings.space.window) == (4, 9)


def test_an_empty_value_and_the_default_preset_restore_defaults():
    assert load_settings({"space.window": 9}, pairs=["space.window="]) == Settings()
    assert load_settings(load_settings(preset="thesis").flat(), preset="default") == Settings()


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        ("space.windw=3", "Did you mean 'space.window'"),
        ("window=3", "Did you mean 'space.window'"),
        ("space.window=wide", "space.window cannot be 'wide'"),
        ("space.window=0", "greater than or equal to 1"),
        ("space.window", "KEY=VALUE"),
    ],
)
def test_a_mistake_is_named(pair, message):
    with pytest.raises(UserError, match=message):
        load_settings(pairs=[pair])


def test_a_file_saved_on_windows_names_files_beside_itself(tmp_path):
    config = tmp_path / "run.toml"
    config.write_bytes('[MWE]\r\nLabels = "oznake č.tsv"\r\n[corpus]\r\nprofile = "hr"\r\n'.encode("utf-8-sig"))
    assert load_settings(config=str(config)).files() == {"mwe.labels": str(tmp_path / "oznake č.tsv")}


def test_a_stage_cannot_read_what_it_does_not_declare():
    settings = Settings().only(["space.window", "phrases"])
    assert (settings.space.window, settings.phrases.min_count) == (3, None)
    with pytest.raises(AttributeError):
        _ = settings.space.vocabulary
    assert Settings().space.vocabulary == 30_000


def test_a_built_in_profile_is_the_same_in_any_case_and_spacing(tmp_path):
    (tmp_path / "run.toml").write_text('[corpus]\nprofile\u00a0= "HR"\n', "utf-8")
    assert load_settings(config=str(tmp_path / "run.toml")) == load_settings(pairs=["corpus.profile=hr"])

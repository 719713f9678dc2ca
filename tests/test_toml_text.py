"""The gate's entry in prek.toml, as people lay that file out."""

import pytest
import tomli

from ratchet_gate.errors import UnreadableError
from ratchet_gate.install import files, pre_commit, toml_text

PATH = "prek.toml"
REMOTE = pre_commit.new_entry(pre_commit.Origin("C:\\tools\\gäte", "1234"))
LOCAL = pre_commit.new_entry(None)
HEADERS = '# Ours.\n[[repos]]\nrepo = "builtin"\n[[repos.hooks]]\nid = "check-toml"  # [why]\n'
ITEM = '{ repo = "builtin", hooks = [{ id = "check-toml" }] }'
LAYOUTS = {
    "headers": HEADERS,
    "CRLF and BOM": "\ufeff" + HEADERS.replace("\n", "\r\n"),
    "no last newline": HEADERS.rstrip(),
    "blank lines and comments last": HEADERS + "\n# [[repos]]\n\n",
    "another table last": HEADERS + "\n[update]\ncooldown_days = 7\nexclude_repos = []\n",
    "inline hooks": '[[ repos ]]\nrepo = "builtin"\nhooks = [\n  {\n    id = "a",\n  },\n]\n',
    "brackets in strings": HEADERS + "files = '''\n[[repos]]\nrepos = [\n'''\nname = \"\\\"]#\"\n",
    "inline": f"repos = [{ITEM}]\n",
    "inline, trailing comma": f"repos = [{ITEM},]  # all\nfail_fast = true\n",
    "inline, a line each": f"repos = [\n\t{ITEM},  # why\n\t# More.\n]\n[update]\nfreeze = true\n",
    "inline, no last comma": f"repos = [\n  {ITEM}  # why\n]\n",
    "tables apart": HEADERS + "[update]\nfreeze = true\n\n" + HEADERS,
    "quoted key": '"repos" = []\n',
    "empty": "repos = []\n",
    "empty, on two lines": "repos = [\n]\n",
}


def apply(folder, edit):
    (folder / PATH).write_bytes(files.plan(folder, PATH, edit).new)


@pytest.mark.parametrize("entry", [REMOTE, LOCAL], ids=["remote", "local"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_entry_comes_last_and_goes_without_a_trace(tmp_path, layout, entry):
    original = LAYOUTS[layout].encode()
    (tmp_path / PATH).write_bytes(original)
    apply(tmp_path, lambda text: pre_commit.add_hook(text, entry, PATH))
    assert tomli.loads(files.read(tmp_path, PATH))["repos"][-1] == entry.repo
    apply(tmp_path, lambda text: pre_commit.remove_hook(text, PATH))
    assert (tmp_path / PATH).read_bytes() == original


def test_later_edits_stay_unless_they_are_to_the_entry():
    later = '\n# Later.\n[[repos]]\nrepo = "meta"\nhooks = []\n'
    text = pre_commit.add_hook(HEADERS, REMOTE, PATH) + 'args = ["--mode", "strict"]\n' + later
    assert pre_commit.remove_hook(text, PATH) == HEADERS + later


def test_a_hook_that_joined_the_entry_stays():
    text = pre_commit.add_hook(HEADERS, LOCAL, PATH) + '[[repos.hooks]]\nid = "mine"\n'
    left = tomli.loads(pre_commit.remove_hook(text, PATH))
    assert left["repos"][1] == {"repo": "local", "hooks": [{"id": "mine"}]}


def test_the_list_that_prek_requires_outlasts_its_only_item():
    text = pre_commit.add_hook("fail_fast = true\n", REMOTE, PATH)
    assert pre_commit.remove_hook(text, PATH) == "repos = []\nfail_fast = true\n"


def test_an_entry_that_another_table_divides_is_refused():
    text = pre_commit.add_hook(HEADERS, REMOTE, PATH).rpartition("[[repos.hooks]]")[0]
    text += '[update]\nfreeze = true\n[[repos.hooks]]\nid = "ratchet-gate"\n'
    with pytest.raises(UnreadableError, match="too unusual"):
        pre_commit.remove_hook(text, PATH)


def test_dump_reads_back():
    settings = {"a.b": {"python": "3"}, "repos": [LOCAL.repo, REMOTE.repo], "files": "^\\w\n😀"}
    assert tomli.loads(toml_text.dump(settings)) == settings

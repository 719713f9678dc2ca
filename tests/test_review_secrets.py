"""What `review` and `jury` hold back from a reviewer."""

import json

import pytest
from reviewers import HERE
from scratch import COPY, PRICES, WRAPPER

SECRET = "TOKEN = 'hunter'\n"
SECRET_NAMES = (
    ".env",
    "deploy/.env.production",
    "Prod.ENV",
    "deploy/id_ed25519",
    "tls/server.key",
    "tests/fixtures/client.pem",
    "tests/secrets.py",
    "config/client_secret_12.json",
    "secrets/db.yaml",
    ".aws/config",
    ".npmrc",
    ".env.local.php",
    "privkey.txt",
    "dbpassword.txt",
    "infra/prod.tfvars",
)
SCORES = {
    "scores": [
        {"axis": axis, "points": 1, "why": "w", **HERE}
        for axis in ("Feature", "Code quality", "Efficiency")
    ]
}


@pytest.fixture(params=["review", "jury"])
def ask(request, project, reviewers, tmp_path):
    """Gives all that was sent, and `not_shown`."""
    (spec := tmp_path / "spec.md").write_text("Show net prices.\n")
    project.git("config", "filter.vault.clean", "tr a-z n-za-m")
    project.git("config", "filter.vault.smudge", "tr a-z n-za-m")
    moves = {"pragmatic": SCORES, "severe": SCORES}
    command = ["jury"]
    if request.param == "review":
        moves = {"standards": {"findings": []}, "spec": {"findings": []}}
        command = ["review", "--spec", spec]

    def run(*scope):
        done = project.gate(*command, *scope, "--format", "json", *reviewers(**moves))
        assert done.returncode in (0, 1), done.stderr
        sent = "".join(prompt for role in moves for prompt in reviewers.prompts(role))
        assert "net_price(gross, rate)" in sent
        return sent, json.loads(done.stdout)["not_shown"]

    return run


@pytest.mark.parametrize("scope", [["--worktree"], ["--staged"], ["--base", "HEAD^"]], ids=str)
def test_a_secret_is_held_back_even_if_it_is_tracked(project, ask, scope):
    secrets = dict.fromkeys(SECRET_NAMES, SECRET)
    secrets["deploy/prod"] = "-----BEGIN OPENSSH PRIVATE KEY-----\nhunter\n"
    code = {"shop/secrets.py": "SOURCE = 1\n", "tests/test_secrets.py": "TEST = 1\n"}
    project.stage({"shop/cart.py": WRAPPER, **secrets, **code})
    if "--base" in scope:
        project.commit()
    sent, not_shown = ask(*scope)
    assert "hunter" not in sent and "SOURCE" in sent and "TEST = 1" in sent
    assert not_shown == sorted(secrets)


def test_of_untracked_files_only_code_and_manifests_are_sent(project, ask):
    project.stage({"notes/tracked.txt": "KNOWN\n"})
    data = {"notes/mine.txt": SECRET, "tests/dump.json": SECRET}
    code = {"tests/test_cart.py": "TEST = 1\n", "requirements.txt": "openpyxl\n"}
    project.write({"shop/cart.py": WRAPPER, **data, **code})
    sent, not_shown = ask()
    assert "hunter" not in sent and all(word in sent for word in ("KNOWN", "TEST", "openpyxl"))
    assert not_shown == sorted(data)


def test_a_secret_that_is_deleted_or_renamed_is_held_back(project, ask):
    lines = "".join(f"HOST_{number}=shelf\n" for number in range(9))
    project.commit({".env": SECRET + lines, "old.key": "hunter\n"})
    moved = {".env": None, "hosts.txt": f"{SECRET}{lines}PORT=1\n", "old.key": None}
    project.stage({"shop/cart.py": WRAPPER, **moved})
    sent, not_shown = ask()
    assert "hunter" not in sent and not_shown == ["hosts.txt", "old.key"]


@pytest.mark.parametrize("place", [".gitattributes", ".git/info/attributes", "global", "removed"])
def test_a_filtered_file_is_held_back(project, ask, tmp_path, place):
    rule = "shop/site.* filter=vault\n"
    if place == "global":
        (tmp_path / "attributes").write_text(rule)
        project.git("config", "core.attributesFile", str(tmp_path / "attributes"))
    else:
        project.write({place.replace("removed", ".gitattributes"): rule})
    project.commit({"shop/site.py": "", "shop/site.ini": ""})
    if place == "removed":
        project.write({".gitattributes": None})
    project.write({"shop/cart.py": WRAPPER, "shop/site.py": SECRET, "shop/site.ini": SECRET})
    sent, not_shown = ask()
    assert "hunter" not in sent and not_shown == ["shop/site.ini", "shop/site.py"]


def test_a_file_that_is_renamed_out_of_its_filter_is_held_back(project, ask):
    project.commit({".gitattributes": "site.ini filter=vault\n", "site.ini": SECRET})
    project.stage({"shop/cart.py": WRAPPER, "site.ini": None, "conf.ini": SECRET})
    sent, not_shown = ask()
    assert "hunter" not in sent and not_shown == ["conf.ini", "site.ini"]


def test_a_finding_that_points_to_a_filtered_file_is_held_back(project, ask):
    hidden = PRICES.replace("net_price", "hunter").replace("100", "7")
    project.commit({".gitattributes": "shop/site.py filter=absent\n", "shop/site.py": hidden})
    project.write({"shop/cart.py": WRAPPER, "shop/tax.py": COPY.replace("100", "7")})
    assert any("hunter" in each.message for each in project.check().findings)
    sent, _ = ask()
    assert "hunter" not in sent and "wrapper: `_net`" in sent


def test_a_change_of_secrets_alone_is_refused(project, reviewers):
    project.write({".env": SECRET})
    done = project.gate("jury", *reviewers(severe=SCORES))
    assert done.returncode == 2 and ".env" in done.stderr and not reviewers.prompts("severe")

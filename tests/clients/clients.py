"""How to start each client against the scripted model, and the turns that its model's API gives."""

import json
from itertools import count

PROMPT = "Add a function that takes the tax off an amount."
_IDS = count()


class Codex:
    name = "codex"

    def writes(self, path, text):
        lines = "".join(f"+{line}\n" for line in text.splitlines())
        patch = f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n"
        call = {"name": "apply_patch", "input": patch, "call_id": f"call_{next(_IDS)}"}
        return self._turn({"type": "custom_tool_call", **call})

    def says(self, text):
        content = [{"type": "output_text", "text": text}]
        return self._turn({"type": "message", "role": "assistant", "content": content})

    def _turn(self, item):
        response = {"id": f"response_{next(_IDS)}"}
        return [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        ]

    def prepare(self, home, project, url):
        """Gives the arguments and the variables."""
        (home / ".codex").mkdir()
        (home / ".codex/config.toml").write_text(
            'model = "gpt-5.5"\n'
            'model_provider = "scripted"\n'
            "[model_providers.scripted]\n"
            'name = "scripted"\n'
            f'base_url = "{url}"\n'
            f'[projects."{project}"]\n'
            'trust_level = "trusted"\n'
        )
        # Nobody is there to approve the hooks, which the trial itself has just written.
        return ["exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write", PROMPT], {}


class Gemini:
    name = "gemini"

    def writes(self, path, text):
        call = {"name": "write_file", "args": {"file_path": path, "content": text}}
        return self._turn({"functionCall": call})

    def says(self, text):
        return self._turn({"text": text})

    def _turn(self, part):
        content = {"role": "model", "parts": [part]}
        return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]

    def prepare(self, home, project, url):
        (home / ".gemini").mkdir()
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        (home / ".gemini/settings.json").write_text(json.dumps(settings))
        trusted = {str(project): "TRUST_FOLDER"}
        (home / ".gemini/trustedFolders.json").write_text(json.dumps(trusted))
        arguments = ["-m", "gemini-2.5-pro", "--approval-mode", "auto_edit", "-p", PROMPT]
        return arguments, {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "placeholder"}

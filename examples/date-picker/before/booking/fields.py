from html import escape


def field(name, kind):
    return f'<input name="{escape(name)}" type="{escape(kind)}">'

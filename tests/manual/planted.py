"""Pages with one fault each, and what its report must hold. Each is saved as page.md."""


def fenced(language: str, text: str, note: str = "") -> str:
    """A block whose text starts on line 3."""
    return f"{note and f'<!-- {note} -->'}\n```{language}\n{text}\n```\n"


GRAPH = '{"sinew": 1, "model": "mannequin.glb", "root": {"type": "clip", "clip": "%s"}%s}'

PLANTED = [
    (fenced("c", "\nsinew_world_step(hero, dt, &error);"), r"page.md:4:\d+: error"),
    (fenced("c", 'printf("%d", dt);'), r"page.md:3:\d+: error: format"),
    (fenced("c", "void absent(void);\nabsent();", "not run: planted"), "undefined.*absent"),
    (fenced("c", 'sinew_character_trigger(hero, "jmup", &error);'), "page.md:3: sinew_character_trigger.*jmup"),
    (fenced("c", "static void f(void) {\n    sinew_world_step();\n}"), r"page.md:4:\d+: error"),
    (fenced("c", 'sinew_model_find_clip(model, "wlak", &error);'), "running .*page.md:2.*wlak"),
    (fenced("c", "return 0;"), "a block returns"),
    (fenced("C", ""), "page.md:2: no language"),
    (fenced("c", "", "not run"), "page.md:2: .*must say more"),
    (fenced("c", "", "skip"), "page.md:2: no note"),
    ("```c\n", "page.md:1: .*never closed"),
    (fenced("json", '{"a": 1\n "b": 2}', "only parsed: planted"), "page.md:4: Expecting"),
    (fenced("json", '{"a": 1}'), "page.md:2: this is no graph"),
    (fenced("json", GRAPH % ("wlak", "")), "page.md:2: .*wlak"),
    (fenced("json", GRAPH % ("walk", ', "params": {"unread": 0}')), "page.md:2: .*unread"),
    (fenced("json", GRAPH % ("walk", ', "$schema": 1')), "page.md:2: the schema refuses"),
    (fenced("json", '{"type": "clip", "clip": "walk", "lopo": true}'), "page.md:2: .*lopo"),
    (fenced("json", '"masks": {"arm": {"Wing": 1}}'), "page.md:2: .*Wing"),
    (fenced("json", '{"do": [{"frame": 1, "trigger": "jmup"}]}', "script"), "page.md:2: .*jmup"),
    (fenced("json", '{"bones": {"hips": "Wing"}}', "mapping"), "page.md:2: .*Wing"),
    ("`sinew_world_step` and `sinew_world_leap`", r"^\S*page.md:1: sinew_world_leap: no such name$"),
    ("`sinew_world_begin`, `_end`\nor `_leap`", r"^\S*page.md:2: _leap: no such name beside sinew_world_begin$"),
    ("[a](absent.md)", "page.md:1: absent.md: no such file"),
    ("# One\n[a](#one) [b](page.md#two)", r"^\S*page.md:2: page.md#two: no such heading$"),
    (fenced("sh", "# One") + "[a](#one)", "page.md:5: #one: no such heading"),
]

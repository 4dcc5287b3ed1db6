"""Extracts adjective-noun and verb-object pairs with cordex: CORPUS OUT.tsv."""

import sys
from pathlib import Path

import cordex

STRUCTURE = """
<syntactic_structure type="collocation" id="{id}">
  <components order="fixed">
    <component cid="1" type="core" name="a"/><component cid="2" type="core" name="b"/>
  </components>
  <dependencies><dependency from="1" to="2" label="{label}"/><dependency from="#" to="1" label="#"/></dependencies>
  <definition>{head}{dependent}</definition>
</syntactic_structure>"""
COMPONENT = """
<component cid="{}">
  <restriction type="morphology"><feature POS="{}"/></restriction>
  <representation><feature rendition="lemma"/></representation>
</component>"""

corpus, out = sys.argv[1:]
structures = "".join(
    STRUCTURE.format(id=number, label=label, head=COMPONENT.format(1, head), dependent=COMPONENT.format(2, dependent))
    for number, (label, head, dependent) in enumerate([("amod", "NOUN", "ADJ"), ("obj", "VERB", "NOUN")], 1)
)
definitions = Path(out).with_suffix(".xml")
definitions.write_text(f'<syntactic_structures system_type="UD">{structures}</syntactic_structures>')
cordex.Pipeline(str(definitions), lookup_lexicon=None)(corpus).write(out)

"""Run by SAM's own Python. Prints what the template expands to, for each set of parameters in a JSON list."""

import copy
import json
import sys
from pathlib import Path

from samcli.lib.cfn_language_extensions.sam_integration import process_template_for_sam_cli
from samcli.yamlhelper import yaml_parse
from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator

template = json.loads(json.dumps(yaml_parse(Path("template.yaml").read_text())))
for resource in template["Resources"].values():
    for code in {"CodeUri", "ContentUri"} & resource.get("Properties", {}).keys():
        resource["Properties"][code] = "s3://bucket/code"
defaults = {name: parameter["Default"] for name, parameter in template["Parameters"].items()}

expanded = []
for changes in json.loads(sys.argv[1]):
    extended = process_template_for_sam_cli(copy.deepcopy(template), defaults | changes)
    extended["Transform"] = "AWS::Serverless-2016-10-31"
    expanded.append(Translator({}, Parser()).translate(extended, defaults | changes)["Resources"])
print(json.dumps(expanded))

recipe: default.v1  # warning: `recipe`
language: en  # warning: `language` -> assistant.languages
pipeline:  # warning: `pipeline`
  - name: CompactLLMCommandGenerator
    llm: {model_group: main}
policies:  # warning: `policies`
  - name: FlowPolicy

action_endpoint:  # warning: `action_endpoint`
  actions_module: actions
model_groups:  # warning: `model_groups`
  - id: main
    models: [{provider: openai, model: gpt-4o, api_key: "${A_KEY_THAT_IS_NOT_SET}"}]

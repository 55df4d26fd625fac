# Every sentence that the engine says by itself. An assistant overrides one by defining the same name.
responses:
  # Small talk
  utter_default_greet:
    - text: "Hello! How can I help?"
      translation: {zh: "您好！有什么可以帮您？"}
  utter_default_thanks:
    - text: "You're welcome."
      translation: {zh: "不客气。"}
  utter_default_goodbye:
    - text: "Goodbye!"
      translation: {zh: "再见！"}
  utter_default_acknowledge:
    - text: "OK. Tell me if you need anything else."
      translation: {zh: "好的，还有其他需要请告诉我。"}
  utter_default_chitchat:
    - text: "I'm an automated assistant, so I'm better at service than small talk."
      translation: {zh: "我是自动客服助手，不太擅长闲聊，但很乐意为您办理业务。"}
  utter_default_help:
    - text: "Here is what I can help with."
      translation: {zh: "我可以帮您办理以下事项。"}

  # Repair
  utter_default_clarify:
    - text: "I'm not sure I understood. Do you mean one of these?"
      translation: {zh: "我不太确定您的意思。您是想办理以下哪一项？"}
  utter_default_cannot_handle:
    - text: "Sorry, I can't help with that. Here is what I can do."
      translation: {zh: "抱歉，这个我帮不了您。我可以办理以下事项。"}
  utter_default_not_understood:
    - text: "Sorry, I didn't catch that."
      translation: {zh: "抱歉，我没有听明白。"}
  utter_default_invalid_value:
    - text: "Sorry, I can't use that answer."
      translation: {zh: "抱歉，这个回答无效。"}
  utter_default_value_too_long:
    - text: "That is too long. Please keep it under {limit} characters."
      translation: {zh: "内容太长了，请不要超过 {limit} 个字。"}
  utter_default_not_a_choice:
    - text: "I can't find that among the choices."
      translation: {zh: "可选项中没有这一项。"}
  utter_default_which_of_these:
    - text: "That could be more than one. Which do you mean?"
      translation: {zh: "符合的不止一项，请问是哪一个？"}
  utter_default_nothing_to_choose:
    - text: "There is nothing to choose from, so I can't go on with that."
      translation: {zh: "目前没有可选项，无法继续办理。"}
  utter_default_options:
    - text: "You can choose from:\n{options}"
      translation: {zh: "您可以选择：\n{options}"}
  utter_default_anything_more:
    - text: "So far:\n{options}\nAnything else?"
      translation: {zh: "已选择：\n{options}\n还有其他的吗？"}
  utter_default_corrected:
    - text: "OK, I've changed that."
      translation: {zh: "好的，已为您更改。"}
  utter_default_ask_again:
    - text: "OK, let's redo that. Please give me the whole answer."
      translation: {zh: "好的，我们重新来，请提供完整的内容。"}
  utter_default_too_late_to_correct:
    - text: "That can't be changed at this point."
      translation: {zh: "这一项现在已经无法更改。"}
  utter_default_cancelled:
    - text: "OK, I've stopped that."
      translation: {zh: "好的，已停止办理。"}
  utter_default_nothing_to_cancel:
    - text: "There is nothing in progress to stop."
      translation: {zh: "目前没有正在办理的事项。"}
  utter_default_already_sent:
    - text: "It has already been sent, so typing here won't stop it. A person can help."
      translation: {zh: "申请已经提交，在这里留言无法撤回。人工客服可以帮您处理。"}
  utter_default_cannot_skip:
    - text: "I need that to go on. You can also say \"cancel\"."
      translation: {zh: "需要这项信息才能继续。您也可以说“取消”。"}
  utter_default_resume:
    - text: "Back to your earlier request ({flow})."
      translation: {zh: "我们继续之前的事项（{flow}）。"}
  utter_default_too_many_requests:
    - text: "Let's finish what we have started before we take on more."
      translation: {zh: "请先完成正在办理的事项，再办理新的。"}
  utter_default_flow_unavailable:
    - text: "That isn't available right now."
      translation: {zh: "目前无法办理这一项。"}
  utter_default_lapsed:
    - text: "It has been a while, so I closed the request that we had not finished. You can start it again."
      translation: {zh: "由于时间较长，之前未完成的事项已关闭，您可以重新发起。"}

  # Failures
  utter_default_internal_error:
    - text: "Sorry, something went wrong on our side, and I couldn't finish that."
      translation: {zh: "抱歉，系统出了点问题，未能完成该事项。"}
  utter_default_service_unavailable:
    - text: "Sorry, that service is unavailable right now. Please try again later."
      translation: {zh: "抱歉，该服务暂时不可用，请稍后再试。"}
  utter_default_too_many_actions:
    - text: "Sorry, that took too many steps, so I stopped."
      translation: {zh: "抱歉，处理步骤过多，我已停止办理。"}
  utter_default_action_refused:
    - text: "Sorry, that couldn't be done: our system refused it."
      translation: {zh: "抱歉，系统拒绝了该请求，无法办理。"}
  utter_default_action_gone:
    - text: "Sorry, I can no longer do that here."
      translation: {zh: "抱歉，我已无法办理这项业务。"}
  utter_default_not_permitted:
    - text: "Your account isn't permitted to do that here."
      translation: {zh: "您的账户没有办理该业务的权限。"}

  # Confirmation and approval
  utter_default_confirm:
    - text: "Please confirm: {action}\n{details}"
      translation: {zh: "请确认：{action}\n{details}"}
  utter_default_use_the_button:
    - text: "To be sure which request you mean, please use the buttons."
      translation: {zh: "为避免误操作，请点击按钮确认。"}
  utter_default_yes_or_no:
    - text: "Please answer yes or no, or tell me what to change."
      translation: {zh: "请回答“是”或“否”，或告诉我需要修改的内容。"}
  utter_default_declined:
    - text: "OK, I won't do that. Nothing was changed."
      translation: {zh: "好的，不为您办理了，没有做任何更改。"}
  utter_default_already_requested:
    - text: "That has already been requested, so I can't do it again."
      translation: {zh: "该申请已经提交过，不能重复办理。"}
  utter_default_too_many_operations:
    - text: "You have too many open requests. Please wait for one to finish."
      translation: {zh: "您有太多未完成的申请，请等其中一项完成后再试。"}
  utter_default_awaiting_approval:
    - text: "Thanks. I've sent that to our staff for approval, and I'll tell you here when they decide."
      translation: {zh: "谢谢，已提交给工作人员审批，有结果后会在这里通知您。"}
  utter_default_processing:
    - text: "I'm working on it, and I'll tell you here how it ends."
      translation: {zh: "正在处理中，有结果后会在这里通知您。"}
  utter_default_status_pending:
    - text: "Your request ({request}) is still waiting for staff approval."
      translation: {zh: "您的申请（{request}）仍在等待工作人员审批。"}
  utter_default_status_processing:
    - text: "Your request ({request}) is still being processed."
      translation: {zh: "您的申请（{request}）仍在处理中。"}
  utter_default_operation_succeeded:
    - text: "Your request ({request}) is done."
      translation: {zh: "您的申请（{request}）已办理完成。"}
  utter_default_operation_failed:
    - text: "Sorry, your request ({request}) could not be carried out. You can ask again."
      translation: {zh: "抱歉，您的申请（{request}）未能办理。您可以重新申请。"}
  utter_default_operation_outdated:
    - text: "Sorry, your request ({request}) could not be carried out, because things have changed since you made it."
      translation: {zh: "抱歉，由于情况已发生变化，您的申请（{request}）未能办理。"}
  utter_default_operation_refused:
    - text: "Sorry, your request ({request}) could not be carried out: our system refused it."
      translation: {zh: "抱歉，系统拒绝了您的申请（{request}），未能办理。"}
  utter_default_operation_rejected:
    - text: "Sorry, your request ({request}) was rejected by our staff."
      translation: {zh: "抱歉，您的申请（{request}）未通过审批。"}
  utter_default_operation_expired:
    - text: "Your request ({request}) expired before staff could review it. Nothing was changed; you can ask again."
      translation: {zh: "您的申请（{request}）在审批前已过期，没有做任何更改。您可以重新申请。"}
  utter_default_operation_withdrawn:
    - text: "Your request ({request}) has been withdrawn."
      translation: {zh: "您的申请（{request}）已撤回。"}
  utter_default_operation_unknown:
    - text: "I couldn't confirm whether your request ({request}) went through. Our staff will check, and I'll tell you here."
      translation: {zh: "暂时无法确认您的申请（{request}）是否办理成功。工作人员核实后会在这里通知您。"}

  # Knowledge
  utter_default_no_answer:
    - text: "I don't know the answer to that. I can pass you to a person."
      translation: {zh: "这个问题我不知道答案。我可以为您转接人工客服。"}

  # Handoff
  utter_default_handoff:
    - text: "I'm passing you to a person. They will reply here."
      translation: {zh: "正在为您转接人工客服，客服会在这里回复您。"}
  utter_default_handoff_released:
    - text: "You're back with the automated assistant."
      translation: {zh: "已为您转回自动客服助手。"}
  utter_default_handoff_timed_out:
    - text: "Sorry, nobody from our team is available right now. You're back with the automated assistant."
      translation: {zh: "抱歉，目前没有人工客服可以接待。已为您转回自动客服助手。"}

  # Button titles and words
  utter_default_button_confirm:
    - text: "Confirm"
      translation: {zh: "确认"}
  utter_default_button_decline:
    - text: "Cancel"
      translation: {zh: "取消"}
  utter_default_button_yes:
    - text: "Yes"
      translation: {zh: "是"}
  utter_default_button_no:
    - text: "No"
      translation: {zh: "否"}
  utter_default_button_done:
    - text: "That's all"
      translation: {zh: "就这些"}
  utter_default_button_skip:
    - text: "Skip"
      translation: {zh: "跳过"}
  utter_default_button_person:
    - text: "Talk to a person"
      translation: {zh: "转人工"}

name: chat-proposals
description: Offer what an agent drafted in a chat. The chat starts this by itself.
internal: true
inputs:
  conversation: {type: text, description: The chat that the drafts came from.}
  drafts: {type: json}
steps:
  drafts:
    each: "{{ inputs.drafts }}"
    steps:
      offer:
        uses: chat.offer
        # What a card's tools can draft. A skill's own kinds are left to that skill's steps.
        proposes: [memory, mcp, file, http, sql, command]
        with: {draft: "{{ item }}"}

name: greet
description: Write a greeting for someone.
triggers: [greet, 问候]
inputs:
  to: {type: folder, ask: "Where to?"}
steps:
  who: {uses: user.ask, with: {question: "Whom shall I greet?"}}
  words: {uses: desk.greeting, owner: greeter, with: {name: "{{ who.answer }}"}}
  save:
    uses: files.write
    with: {folder: "{{ inputs.to }}", path: greeting.txt, text: "{{ words }}"}
    on_reject: {back_to: words, max: 2}
outputs: {said: "{{ words | default('') }}"}

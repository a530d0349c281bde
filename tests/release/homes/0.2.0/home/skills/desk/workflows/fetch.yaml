name: fetch
inputs: {file: {}}
steps:
  first: {uses: desk.stamp}
  read: {uses: desk.read, needs: [first], with: {file: "{{ inputs.file }}"}}
outputs: {stamp: "{{ first }}", text: "{{ read | default('') }}"}

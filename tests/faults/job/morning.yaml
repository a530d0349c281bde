name: morning
description: Fails while the computer is offline, and then proposes a file.
steps:
  fetch: {uses: job.fetch}
  put: {uses: job.put, proposes: [file], with: {name: morning.md, text: "{{ fetch }}"}}

- id: prompts.list-result-shape
  level: MUST
  capability: prompts
  rule: The result of prompts/list is a list of prompts, each with a name.
  fix: "Give arguments as a list of {\"name\": ...}, and send [] for no prompts. Leave out optional members rather than setting them to null."
  spec: server/prompts#listing-prompts

- id: prompts.get-result-shape
  level: MUST
  capability: prompts
  rule: The result of prompts/get is a list of messages, each with the role user or assistant and one content block.
  fix: "Write each as {\"role\": \"user\", \"content\": {\"type\": \"text\", \"text\": \"...\"}}. There is no system role."
  spec: server/prompts#promptmessage
  untested: no prompt could be fetched

- id: prompts.media-type
  level: MUST
  capability: prompts
  rule: A prompt's images and audio have a valid MIME type.
  fix: Give the whole type, such as "image/png", not "png".
  spec: server/prompts#image-content
  unneeded: no prompt held an image or audio

- id: prompts.resource-media-type
  level: MUST
  rule: A resource that a prompt embeds has a valid MIME type.
  fix: Give it a mimeType such as "text/plain". The schema lets it be left out, but the text on prompts does not.
  spec: server/prompts#embedded-resources
  unneeded: no prompt embedded a resource

- id: resources.list-result-shape
  level: MUST
  capability: resources
  rule: The result of resources/list is a list of resources, each with a name and a valid URI.
  fix: Give each URI a scheme and percent-encode its spaces. Send [] for no resources, and leave out optional members rather than setting them to null.
  spec: server/resources#listing-resources

- id: resources.templates-result-shape
  level: MUST
  capability: resources
  rule: The result of resources/templates/list is a list of templates, each with a name and a valid uriTemplate.
  fix: Return them under "resourceTemplates". An RFC 6570 variable has only letters, digits, "_" and ".".
  spec: server/resources#resource-templates
  unneeded: the server lists no templates

- id: resources.read-result-shape
  level: MUST
  capability: resources
  rule: The result of resources/read has a contents list, each item with a uri and either text or a Base64 blob.
  fix: "Return {\"contents\": [{\"uri\": \"...\", \"text\": \"...\"}]}. Serialize structured data into the text."
  spec: server/resources#resource-contents
  untested: no resource could be read

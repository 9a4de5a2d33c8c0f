package probes

import "slices"

// officialCore is the part of the official suite's fixture set that every revision has.
// The set is recognised only if all of these are listed.
var officialCore = []string{
	"test_simple_text", "test_image_content", "test_audio_content", "test_embedded_resource",
	"test_multiple_content_types", "test_error_handling", "test_tool_with_progress",
}

// officialTools are the fixture tools that may be called once the set is recognised.
var officialTools = append([]string{
	"test_tool_with_logging", "test_sampling", "test_elicitation", "test_elicitation_sep1034_defaults",
	"test_elicitation_sep1330_enums", "json_schema_2020_12_tool", "test_reconnection", "test_x_mcp_header",
	"test_missing_capability", "test_streaming_elicitation", "test_logging_tool",
	"test_trigger_tool_change", "test_trigger_prompt_change",
	"test_input_required_result_elicitation", "test_input_required_result_sampling",
	"test_input_required_result_list_roots", "test_input_required_result_request_state",
	"test_input_required_result_multiple_inputs", "test_input_required_result_multi_round",
	"test_input_required_result_tampered_state", "test_input_required_result_capabilities",
}, officialCore...)

func (t *Target) recogniseOfficialSet() {
	t.Official = !slices.ContainsFunc(officialCore, func(name string) bool { return t.Tool(name) == nil })
	for _, name := range officialTools {
		if tool := t.Tool(name); t.Official && tool != nil {
			tool.Permission = OfficialFixture
		}
	}
}

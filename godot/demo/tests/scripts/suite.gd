## What every suite extends. Each test gets a fresh one, as the root of its scene.
extends Node2D


## Every error and warning that Godot logs, and every line that it prints.
class Complaints:
	extends Logger

	var printed: Array[String] = []
	var _texts: Array[String] = []

	func _log_message(message: String, _error: bool) -> void:
		printed.append(message.strip_edges())

	func _log_error(
		_function: String, _file: String, _line: int, code: String, rationale: String,
		_editor_notify: bool, _error_type: int, _backtraces: Array[ScriptBacktrace]
	) -> void:
		_texts.append(code + rationale)

	func take() -> Array[String]:
		var texts: Array[String] = _texts
		_texts = []
		return texts


var complaints: Complaints
var failures: Array[String] = []


func expect(actual: Variant, expected: Variant) -> void:
	if actual != expected:
		failures.append("expected %s, got %s" % [var_to_str(expected), var_to_str(actual)])


func expect_near(actual: Vector2, expected: Vector2, tolerance: float = 0.01) -> void:
	if not actual.distance_to(expected) <= tolerance:
		failures.append("expected about %s, got %s" % [expected, actual])


## Exactly one error or warning has been logged since the last, and it holds `text`.
func expect_complaint(text: String) -> void:
	var texts: Array[String] = complaints.take()
	if texts.size() != 1 or text not in texts[0]:
		failures.append("expected one complaint with '%s', got %s" % [text, texts])


## A list that grows by a line, such as "state_entered Run", each time one of the signals is sent.
func listen(node: Node, signals: Array[String]) -> Array[String]:
	var heard: Array[String] = []
	for signal_name: String in signals:
		var note: Callable = func(...arguments: Array) -> void:
			heard.append(" ".join([signal_name] + arguments))
		node.connect(signal_name, note)
	return heard


func add(parent: Node, child: Node, child_name: String = "") -> Node:
	if child_name:
		child.name = child_name
	parent.add_child(child)
	return child


func frames(count: int) -> void:
	for _frame: int in count:
		await get_tree().process_frame


## A script for one node.
func script_of(source: String) -> GDScript:
	var script: GDScript = GDScript.new()
	script.source_code = source
	script.reload()
	return script

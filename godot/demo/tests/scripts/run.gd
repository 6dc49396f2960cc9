## Runs each `test_` method of the suite that is named on the command line.
extends SceneTree

const Suite: GDScript = preload("suite.gd")


func _initialize() -> void:
	await process_frame
	var script: GDScript = load("res://tests/scripts/%s.gd" % OS.get_cmdline_user_args()[0])
	if script == null or not script.can_instantiate():
		quit(1)
		return
	var complaints: Suite.Complaints = Suite.Complaints.new()
	OS.add_logger(complaints)
	var passed: int = 0
	var failed: int = 0
	for method: Dictionary in script.get_script_method_list():
		var test: String = method.name
		if not test.begins_with("test_"):
			continue
		var suite: Suite = script.new()
		suite.complaints = complaints
		root.add_child(suite)
		await suite.call(test)
		var failures: Array[String] = suite.failures
		suite.free()
		# These include script errors and Rust's panics.
		for complaint: String in complaints.take():
			failures.append("unexpected: " + complaint)
		if failures.is_empty():
			passed += 1
		else:
			failed += 1
			print("FAILED %s\n  %s" % [test, "\n  ".join(failures)])
	OS.remove_logger(complaints)
	print("%d passed, %d failed" % [passed, failed])
	quit(0 if failed == 0 and passed > 0 else 1)

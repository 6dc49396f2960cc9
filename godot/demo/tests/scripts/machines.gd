extends "suite.gd"

const SIGNALS: Array[String] = ["state_exited", "state_entered", "state_changed"]


## A machine that is not in the tree yet.
func machine_of(states: Array[String], rules: Array[String] = []) -> NpcStateMachine:
	var machine: NpcStateMachine = NpcStateMachine.new()
	for state: String in states:
		add(machine, Node2D.new(), state)
	machine.transitions = rules
	return machine


func started(machine: Node) -> Node:
	add(self, machine)
	machine.initialize()
	return machine


func manual(machine: NpcStateMachine) -> NpcStateMachine:
	machine.process_callback = NpcStateMachine.CALLBACK_MANUAL
	return add(self, machine)


func shown(machine: Node) -> Array[String]:
	var names: Array[String] = []
	for child: Node2D in machine.find_children("*", "Node2D", true, false):
		expect(child.can_process(), child.is_visible_in_tree())
		if child.is_visible_in_tree():
			names.append(child.name)
	return names


func test_it_starts_by_itself_after_a_parent_has_had_time_to_connect() -> void:
	var machine: NpcStateMachine = machine_of(["Idle", "Run"])
	machine.initial_state = &"Run"
	add(self, machine)
	expect([machine.get_state(), shown(machine)], [&"Run", ["Run"]])
	var heard: Array[String] = listen(machine, SIGNALS)
	await frames(3)
	expect(heard, ["state_entered Run", "state_changed  Run"])


func test_without_auto_initialize_it_waits_for_the_first_change() -> void:
	var machine: NpcStateMachine = machine_of(["Idle", "Run"])
	machine.auto_initialize = false
	var heard: Array[String] = listen(add(self, machine), ["state_entered"])
	await frames(3)
	expect([heard, shown(machine)], [[], ["Idle", "Run"]])
	machine.change_state(&"Run")
	expect([heard, shown(machine)], [["state_entered Idle", "state_entered Run"], ["Run"]])


func test_only_the_changes_in_its_rules_are_permitted() -> void:
	var rules: Array[String] = ["Idle => Run", "Run=>Jump ", "_ => Idle"]
	var machine: NpcStateMachine = started(machine_of(["Idle", "Run", "Jump"], rules))
	var asked: Array[StringName] = [&"Jump", &"Idle", &"Run", &"Jump", &"Idle"]
	expect(asked.map(machine.change_state), [false, false, true, true, true])


func test_the_log_has_transitions_and_refusals() -> void:
	var machine: NpcStateMachine = started(machine_of(["Idle", "Run"]))
	complaints.printed.clear()
	machine.change_state(&"Run")
	machine.log_transitions = true
	machine.change_state(&"Run")
	machine.change_state(&"Idle")
	var lines: Array[String] = ["%s: cannot change to `Run`: already in `Run`", "%s: Run -> Idle"]
	expect(complaints.printed, lines.map(func(line: String) -> String: return line % machine.get_path()))


func test_a_state_may_enter_again_if_that_is_allowed() -> void:
	var machine: NpcStateMachine = machine_of(["Idle"])
	machine.allow_self_transition = true
	var heard: Array[String] = listen(started(machine), SIGNALS)
	machine.change_state(&"Idle")
	expect(heard, ["state_exited Idle", "state_entered Idle", "state_changed Idle Idle"])
	expect(shown(machine), ["Idle"])


func test_a_child_gets_its_own_process_mode_back() -> void:
	var machine: NpcStateMachine = machine_of(["Idle", "Menu"])
	machine.get_node("Menu").process_mode = PROCESS_MODE_ALWAYS
	expect(shown(started(machine)), ["Idle"])
	machine.change_state(&"Menu")
	expect(machine.get_node("Menu").process_mode, PROCESS_MODE_ALWAYS)


func test_children_can_be_left_on() -> void:
	var machine: NpcStateMachine = machine_of(["Idle", "Run"])
	machine.deactivate_other_states = false
	started(machine).change_state(&"Run")
	expect(shown(machine), ["Idle", "Run"])


func test_initialize_starts_over_with_the_children_that_it_has_now() -> void:
	var machine: NpcStateMachine = started(machine_of(["Idle", "Run"]))
	machine.change_state(&"Run")
	add(machine, Node2D.new(), "Swim")
	var heard: Array[String] = listen(machine, SIGNALS)
	machine.initialize()
	expect(heard, ["state_exited Run", "state_entered Idle", "state_changed  Idle"])
	expect([shown(machine), machine.change_state(&"Swim")], [["Idle"], true])


func test_a_handler_may_change_state_and_later_listeners_still_hear_all_in_order() -> void:
	var machine: NpcStateMachine = started(machine_of(["Idle", "Run", "Jump"]))
	var answers: Array[bool] = []
	var jump: Callable = func(state: StringName) -> void:
		if state == &"Run":
			answers.append(machine.change_state(&"Jump"))
	machine.state_entered.connect(jump)
	var heard: Array[String] = listen(machine, ["state_changed"])
	machine.change_state(&"Run")
	expect(heard, ["state_changed Idle Run", "state_changed Run Jump"])
	expect([answers, shown(machine)], [[true], ["Jump"]])


func test_handlers_that_never_settle_are_cut_off() -> void:
	var machine: NpcStateMachine = started(machine_of(["Ping", "Pong"]))
	machine.state_exited.connect(machine.change_state)
	machine.change_state(&"Pong")
	expect_complaint("4096 calls in answer to one")
	expect(shown(machine), [String(machine.get_state())])


func test_a_script_on_the_node_does_not_take_the_place_of_its_work() -> void:
	var machine: NpcStateMachine = machine_of(["Idle", "Run"])
	machine.set_script(script_of("""extends NpcStateMachine
func _ready() -> void: pass
func _physics_process(_delta: float) -> void: pass"""))
	var heard: Array[String] = listen(add(self, machine), ["state_entered"])
	await frames(3)
	expect([heard, shown(machine)], [["state_entered Idle"], ["Idle"]])


func test_an_unknown_state_is_an_error_with_the_nearest_name() -> void:
	var machine: NpcStateMachine = started(machine_of(["Idle", "Run"]))
	expect(machine.change_state(&"Rnu"), false)
	expect_complaint("cannot change to `Rnu`: no state has that name; did you mean `Run`?")
	expect(machine.is_in(&"Fly"), false)
	expect_complaint("no state is named `Fly`")


func test_a_bad_set_up_is_reported_once() -> void:
	add(self, machine_of([]))
	await frames(3)
	expect_complaint("it has no states")
	manual(machine_of(["Idle", "Run"], ["Idle => Rnu"])).advance(0.0)
	expect_complaint("unknown state `Rnu` in rule 1 (did you mean `Run`?)")
	add(self, machine_of(["Idle", "Run"], ["Run => Idle"]))
	expect_complaint("`Run` is unreachable")
	var machine: NpcStateMachine = machine_of(["Idle"])
	machine.initial_state = &"Sleep"
	manual(machine).advance(0.0)
	expect_complaint("unknown state `Sleep` as the initial state")
	for rule: String in ["", "Idle", "Idle -> Idle", "=> Idle", "_ =>", "Idle => Idle => Idle"]:
		manual(machine_of(["Idle"], [rule])).advance(0.0)
		expect_complaint('rule 1 of `transitions` is "%s": write `From => To`' % rule)
	machine = machine_of(["Idle"])
	add(add(machine, Node.new(), "Run"), Sprite2D.new())
	expect(machine.is_in(&"Idle"), false)
	expect_complaint("it is not ready")
	add(self, machine)
	expect_complaint("`Run` cannot hide its children")


func test_states_may_be_added_until_the_first_step() -> void:
	var machine: NpcStateMachine = add(self, NpcStateMachine.new())
	add(machine, Node2D.new(), "Idle")
	add(machine, Node2D.new(), "Run")
	await frames(3)
	expect([machine.get_state(), shown(machine)], [&"Idle", ["Idle"]])


func test_a_fault_that_comes_later_is_reported_once() -> void:
	add(self, machine_of(["Idle"])).get_child(0).free()
	await frames(4)
	expect_complaint("it has no states")
	var ghost: GhostMachine = GhostMachine.new()
	started(ghost).reparent(add(self, Node.new()))
	await frames(4)
	expect_complaint("its parent must be a Node2D")


func test_a_change_to_a_child_that_came_or_went_is_an_error() -> void:
	var machine: NpcStateMachine = started(machine_of(["Idle", "Run", "Jump"]))
	machine.get_node("Run").free()
	machine.get_node("Jump").name = "Leap"
	for attempt: Array in [["Run", "gone"], ["Jump", "gone"], ["Leap", "new"]]:
		expect(machine.change_state(attempt[0]), false)
		expect_complaint("`%s`: that child is %s since the start, so call `initialize`" % attempt)


func test_a_generated_machine_runs_timers_and_events_and_switches_groups() -> void:
	var guard: GuardMachine = GuardMachine.new()
	add(guard, Node2D.new(), "Patrol")
	add(add(guard, Node2D.new(), "Errand"), Node2D.new(), "Strike")
	add(guard, Node2D.new(), "Shadow")
	var heard: Array[String] = listen(guard, SIGNALS)
	expect(shown(started(guard)), ["Patrol", "Shadow"])
	guard.advance(4.0)
	expect(heard, [
		"state_entered Patrol", "state_changed  Patrol", "state_exited Patrol",
		"state_entered Errand", "state_entered March", "state_changed Patrol March",
	])
	expect([guard.is_in(&"Errand"), shown(guard)], [true, ["Errand", "Shadow"]])
	expect([guard.send(&"Swung"), guard.send(&"Arrived")], [false, true])
	expect(shown(guard), ["Errand", "Strike", "Shadow"])
	guard.initialize()
	expect(shown(guard), ["Patrol", "Shadow"])


func test_regions_are_active_together() -> void:
	var lamp: LampMachine = LampMachine.new()
	for state: String in ["Tall", "Low", "Shut", "Open", "Off"]:
		add(lamp, Node2D.new(), state)
	expect(shown(started(lamp)), ["Tall", "Shut"])
	lamp.advance(1.0)
	lamp.change_state(&"Open")
	expect([lamp.get_state(), shown(lamp)], [&"On", ["Low", "Open"]])
	lamp.change_state(&"Off")
	expect(shown(lamp), ["Off"])


func test_time_passes_by_itself_unless_it_is_manual_or_paused() -> void:
	var lamps: Array[LampMachine] = [LampMachine.new(), LampMachine.new(), LampMachine.new()]
	lamps.map(started)
	lamps[1].process_callback = LampMachine.CALLBACK_MANUAL
	lamps[2].process_mode = PROCESS_MODE_DISABLED
	await frames(62)
	expect(lamps.map(func(lamp: LampMachine) -> bool: return lamp.is_in(&"Low")), [true, false, false])


func test_hooks_get_the_parent_and_a_call_that_they_cause_waits_its_turn() -> void:
	var body: Node2D = add(self, Node2D.new())
	var ghost: GhostMachine = add(body, GhostMachine.new())
	var heard: Array[String] = listen(ghost, ["state_entered"])
	var seen_in_hook: Array = []
	var come_back: Callable = func() -> void:
		seen_in_hook.append_array([ghost.get_state(), ghost.send_with_payload(&"Appear", Vector2(3, 4))])
	body.hidden.connect(come_back)
	expect(ghost.send(&"Vanish"), true)
	expect(seen_in_hook, [&"Seen", false])
	expect(heard, ["state_entered Seen", "state_entered Unseen", "state_entered Seen"])
	expect([body.visible, body.position], [true, Vector2(3, 4)])


func test_a_parent_of_the_wrong_class_is_an_error() -> void:
	var ghost: GhostMachine = add(add(self, Node.new()), GhostMachine.new())
	await frames(3)
	expect_complaint("its parent must be a Node2D")
	expect(ghost.send(&"Vanish"), false)
	expect_complaint("its parent must be a Node2D")


func test_scripts_and_rust_share_a_machine_and_its_context() -> void:
	var toll: TollMachine = started(TollMachine.new())
	var states: Array[StringName] = []
	toll.state_entered.connect(func(_state: StringName) -> void: states.append(toll.get_state()))
	toll.send_with_payload(&"Pay", {"coins": 2})
	expect([Traveller.pay(toll, 4), states], [6, [&"Open"]])


func test_an_event_that_cannot_be_read_is_an_error() -> void:
	var toll: TollMachine = started(TollMachine.new())
	expect(toll.send(&"Bribe"), false)
	expect_complaint("cannot send `Bribe`: unknown variant `Bribe`, expected `Pay`")
	toll.send(&"Pay")
	expect_complaint("call `send_with_payload`")
	toll.send_with_payload(&"Pay", {"coins": -1})
	expect_complaint("integer `-1`, expected u32")
	toll.send_with_payload(&"Pay", {"coins": NAN})
	expect_complaint("not finite")
	toll.send_with_payload(&"Pay", self)
	expect_complaint("cannot hold a value of the type OBJECT")
	var endless: Array = []
	endless.append(endless)
	toll.send_with_payload(&"Pay", endless)
	endless.clear()
	expect_complaint("nests more than 32 deep")
	started(LampMachine.new()).send(&"Blow")
	expect_complaint("#[derive(serde::Deserialize)]")
	toll.advance(-1.0)
	expect_complaint("cannot advance by -1.0")

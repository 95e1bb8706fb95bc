# Reads each run's number and exit code, and prints the harness's answer for them all.
#
# The runs add up to: `block`, `halt` and `ask` (each a reason), `is_allowed`, `updated` (the
# tool's new arguments), `context` (for the model) and `notice` (for the person).

{ read_run(ENVIRON["SCRATCH"] "/" $1, $2) }

END {
    settle()
    if (harness == "codex") answer_codex()
    if (harness == "gemini") answer_gemini()
    if (harness == "copilot") answer_copilot()
    if (harness == "cursor") answer_cursor()
    if (harness == "opencode") answer_opencode()
    if (KEYS in specific) {
        set_text(specific, "hookEventName", event)
        set(answer, "hookSpecificOutput", serialize(specific))
    }
    print serialize(answer)
}

function read_run(run, status,    out, err, json, own, request, decision, reason) {
    out = contents(run ".out")
    err = escape(contents(run ".err"))
    if (!parse(mask(out), json)) {
        split("", json)
        if (status == 0 && event ~ /^(SessionStart|UserPromptSubmit)$/)
            context = joined(context, escape(out))
    }
    parse(get(json, "hookSpecificOutput"), own)
    parse(get(own, "decision"), request)
    decision = either(text(own, "permissionDecision"), text(request, "behavior"))
    reason = either(text(own, "permissionDecisionReason"), text(request, "message"))
    reason = either(reason, text(json, "reason"))

    if (status == 2 || decision == "deny" || text(json, "decision") ~ /^(block|deny)$/)
        block = joined(block, either(either(reason, err), "A hook blocked this, and gave no reason."))
    else if (decision ~ /^(ask|defer)$/) ask = either(reason, "A hook wants a person to decide.")
    else if (status != 0) notice = joined(notice, "A " event " hook failed with exit code " status ". " err)
    else if (decision == "allow" || text(json, "decision") == "approve") allowing_runs++

    if (get(json, "continue") == "false")
        halt = either(text(json, "stopReason"), "A hook stopped the agent.")
    context = joined(context, text(own, "additionalContext"))
    notice = joined(notice, text(json, "systemMessage"))
    updated = either(either(get(own, "updatedInput"), get(request, "updatedInput")), updated)
    if (updated !~ /^[{]/) updated = ""
    if (updated != "" && contents(run ".in") ~ /"harness_tool_name":"(apply_patch|web_fetch)"/)
        cannot_update = 1
}

# Where the harness cannot do as the hook says, the call is refused and never let through.
function settle() {
    is_allowed = NR > 0 && allowing_runs == NR
    if (event ~ /^(PreToolUse|PermissionRequest)$/) {
        if (updated != "" && (cannot_update || event == "PermissionRequest"))
            block = either(block, "A hook changed this call's input, which cannot be done here.")
        if (ask != "" && harness != "copilot")
            block = either(block, "A hook wants a person's consent, and cannot ask here: " ask)
        block = either(block, halt)
    } else if (event == "UserPromptSubmit") {
        block = either(block, halt)
    } else if (event ~ /Stop$/) {
        block = halt != "" ? "" : joined(block, context)
        context = ""
    } else if (event ~ /^PostToolUse/) {
        # The tool has run. Claude Code keeps its result, and tells the model the reason.
        context = joined(joined(context, block), halt)
        block = ""
    } else {
        notice = joined(notice, block)
        block = ""
    }
}

function answer_codex(    request) {
    if (event == "PermissionRequest") {
        if (block != "" || is_allowed) set(specific, "decision", permission(request))
    } else if (event != "PreToolUse") {
        block_with("block")
        stop_if_halted()
    } else if (block != "") {
        decide(specific, "deny", block)
    } else if (updated != "") {
        decide(specific, "allow", "")
        set(specific, "updatedInput", updated)
    }
    if (event ~ /Start$|ToolUse$|^UserPromptSubmit$/) set_text(specific, "additionalContext", context)
    set_text(answer, "systemMessage", notice)
}

function answer_gemini() {
    block_with("deny")
    stop_if_halted()
    set(specific, "tool_input", updated)
    set_text(specific, "additionalContext", context)
    set_text(answer, "systemMessage", notice)
}

function answer_copilot() {
    if (notice != "") print "{\"type\":\"progress\",\"message\":" quote(notice) "}"
    if (event == "PermissionRequest") {
        if (block != "" || is_allowed) permission(answer)
        if (halt != "") set(answer, "interrupt", "true")
    } else if (event != "PreToolUse") {
        block_with("block")
    } else if (block != "" || ask != "" || is_allowed) {
        decide(answer, block != "" ? "deny" : ask != "" ? "ask" : "allow", either(block, ask))
        # Copilot in VS Code looks for the decision here.
        decide(specific, text(answer, "permissionDecision"), either(block, ask))
    }
    modify_arguments()
    set_text(answer, "additionalContext", context)
}

# For taskflow's plugin.
function answer_opencode() {
    block_with("deny")
    modify_arguments()
    set_text(answer, "additionalContext", context)
    set_text(answer, "systemMessage", notice)
}

function modify_arguments(    input, theirs, key) {
    if (!parse(updated, input)) return
    own_arguments(theirs)
    for (key in theirs) set(input, theirs[key], get(input, key))
    set(answer, "modifiedArgs", serialize(input))
}

function answer_cursor() {
    if (notice != "") print notice | "tr '\\001\\002' '\\134\\042' >&2"
    if (event ~ /Stop$/) {
        set_text(answer, "followup_message", block)
    } else if (event == "UserPromptSubmit") {
        set(answer, "continue", block == "" ? "true" : "false")
        set_text(answer, "user_message", block)
    } else if (event == "PreToolUse") {
        set_text(answer, "permission", block != "" ? "deny" : is_allowed ? "allow" : "")
        set_text(answer, "user_message", block)
        set_text(answer, "agent_message", block)
        set(answer, "updated_input", updated)
    }
    if (event ~ /^(SessionStart|PostToolUse)$/) set_text(answer, "additional_context", context)
}

function block_with(decision) {
    if (block == "") return
    set_text(answer, "decision", decision)
    set_text(answer, "reason", block)
}

function stop_if_halted() {
    if (halt == "") return
    set(answer, "continue", "false")
    set_text(answer, "stopReason", halt)
}

function decide(object, decision, reason) {
    set_text(object, "permissionDecision", decision)
    set_text(object, "permissionDecisionReason", reason)
}

function permission(object) {
    set_text(object, "behavior", block != "" ? "deny" : "allow")
    set_text(object, "message", block)
    return serialize(object)
}

# A file's text, without the blank space around it.
function contents(path,    line, all) {
    while ((getline line < path) > 0) all = all line "\n"
    close(path)
    sub(/^(\357\273\277)?[ \t\r\n]*/, "", all)
    sub(/[ \t\r\n]+$/, "", all)
    return all
}

# Codex takes a blank reason for none, and then does not block.
function either(first, second) { return first ~ /^( |\\[nrt])*$/ ? second : first }

function joined(first, second) { return first (first != "" && second != "" ? "\001n" : "") second }

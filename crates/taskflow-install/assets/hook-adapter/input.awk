# Reads the harness's event, and prints Claude Code's: one line for each time the hook is to run.

{ received = received $0 " " }

END {
    sub(/^\357\273\277/, "", received)
    if (!parse(mask(received), payload)) {
        print "taskflow: the hook did not run, because its input is not a JSON object" | "cat >&2"
        exit 1
    }
    matcher = ENVIRON["MATCHER"]
    set_text(payload, "hook_event_name", event)
    alias(payload, "session_id", "sessionId")
    alias(payload, "session_id", "conversation_id")
    alias(payload, "transcript_path", "transcriptPath")
    if (text(payload, "cwd") == "") set_text(payload, "cwd", escape(ENVIRON["CLAUDE_PROJECT_DIR"]))
    if (event ~ /ToolUse|^Permission/) tool_event()
    else other_event()
}

function other_event(    subjects, values, key, value) {
    # Copilot sends these for a subagent's turns too.
    if (event ~ /^(Stop|UserPromptSubmit)$/ && text(payload, "parent_agent_id") != "") return
    alias(payload, "agent_type", "subagent_type")
    alias(payload, "agent_type", "agentName")
    alias(payload, "last_assistant_message", "prompt_response")
    if ("loop_count" in payload)
        set(payload, "stop_hook_active", payload["loop_count"] + 0 > 0 ? "true" : "false")

    pairs("SessionStart=source SessionEnd=reason PreCompact=trigger PostCompact=trigger", subjects)
    pairs("SubagentStart=agent_type SubagentStop=agent_type Notification=notification_type", subjects)
    if (event in subjects) {
        key = subjects[event]
        value = text(payload, key)
        pairs("new=startup exit=prompt_input_exit user_exit=prompt_input_exit", values)
        pairs("ToolPermission=permission_prompt", values)
        if (key != "agent_type" && value in values) value = values[value]
        if (key == "source" && value == "") value = "startup"
        if (key == "reason" && value !~ /^(clear|resume|logout|prompt_input_exit)$/) value = "other"
        set_text(payload, key, value)
        if (!matches(value)) return
    }
    print serialize(payload)
}

# Claude Code's rule: a list of exact names, or else an unanchored pattern.
function matches(value) { return matcher ~ /[^A-Za-z0-9_ ,|-]/ ? value ~ matcher : is_listed(value) }

function is_listed(value,    names, count, i) {
    if (matcher == "") return 1
    count = split(matcher, names, / *[|,] */)
    for (i = 1; i <= count; i++) if (names[i] == value) return 1
    return 0
}

function tool_event(    own_name, name, theirs, key, patch) {
    alias(payload, "tool_name", "toolName")
    alias(payload, "tool_input", "toolInput")
    alias(payload, "tool_response", "tool_result")
    alias(payload, "tool_response", "tool_output")
    own_name = text(payload, "tool_name")
    name = claude_name(own_name)
    if (!parse(get(payload, "tool_input"), input)) patch = text(payload, "tool_input")
    # Cursor has one name for both.
    if (harness == "cursor" && name == "Write" && (("old_string" in input) || !is_listed("Write")))
        name = "Edit"
    set_text(payload, "tool_name", name)
    if (name != own_name) set_text(payload, "harness_tool_name", own_name)

    if (name == "Edit" && !("path" in input) && !("file_path" in input)) {
        patch = patch text(input, "command") text(input, "input") text(input, "patch") text(input, "patchText")
        if (each_patched_file(patch)) return
    }
    if (name ~ /^(Read|Write|Edit|Agent)$/) {
        own_arguments(theirs)
        for (key in theirs) alias(input, key, theirs[key])
        alias(input, "subagent_type", "agent_name")
        alias(input, "replace_all", "allow_multiple")
        set_text(input, "file_path", absolute(text(input, "file_path")))
    }
    if (name ~ /^(Grep|Glob)$/) alias(input, "path", "dir_path")
    if (name == "Skill") alias(input, "skill", "name")
    if (name == "WebFetch" && each_url(text(input, "prompt"))) return
    if (KEYS in input) set(payload, "tool_input", serialize(input))
    print serialize(payload)
}

function claude_name(name,    tools, server) {
    if (parse(get(payload, "mcp_context"), server))
        return "mcp__" text(server, "server_name") "__" text(server, "tool_name")
    if (harness == "codex") pairs("apply_patch=Edit", tools)
    if (harness == "cursor") pairs("Shell=Bash Task=Agent", tools)
    if (harness == "copilot") {
        pairs("bash=Bash view=Read create=Write edit=Edit apply_patch=Edit grep=Grep glob=Glob", tools)
        pairs("web_fetch=WebFetch web_search=WebSearch task=Agent skill=Skill", tools)
    }
    if (harness == "opencode") {
        pairs("bash=Bash read=Read write=Write edit=Edit apply_patch=Edit grep=Grep glob=Glob", tools)
        pairs("webfetch=WebFetch websearch=WebSearch task=Agent skill=Skill", tools)
    }
    if (harness == "gemini") {
        pairs("run_shell_command=Bash read_file=Read read_many_files=Read write_file=Write", tools)
        pairs("replace=Edit glob=Glob list_directory=Glob grep_search=Grep web_fetch=WebFetch", tools)
        pairs("google_web_search=WebSearch activate_skill=Skill invoke_agent=Agent", tools)
    }
    return (name in tools) ? tools[name] : server_tool(name)
}

# Only the matcher still knows how Claude Code spells the name of a server's tool.
function server_tool(name,    names, count, i, server, tool, own_tool, prefix) {
    count = split(matcher, names, / *[|,] */)
    for (i = 1; i <= count; i++) {
        if (names[i] !~ /^mcp__.+__/) continue
        server = substr(names[i], 6)
        tool = substr(server, index(server, "__") + 2)
        server = substr(server, 1, index(server, "__") - 1)
        prefix = harness == "codex" ? "mcp__" server "__" : harness == "cursor" ? "MCP:" : server "-"
        if (index(underscored(name), underscored(prefix)) != 1) continue
        own_tool = substr(name, length(prefix) + 1)
        if (underscored(own_tool) == underscored(tool)) return names[i]
        if (tool ~ /[*]/ && server !~ /[*]/) return "mcp__" server "__" own_tool
    }
    return name
}

function underscored(name) {
    gsub(/[-\/]/, "_", name)
    return name
}

# Claude Code gives a hook a whole path, with no `..` in it.
function absolute(path,    parts, count, i, kept, depth) {
    if (path == "" || path ~ /^[A-Za-z]:/) return path
    count = split(path ~ /^\// ? path : text(payload, "cwd") "/" path, parts, "/")
    for (i = 2; i <= count; i++) {
        if (parts[i] == "..") depth -= depth > 0
        else if (parts[i] != "" && parts[i] != ".") kept[++depth] = parts[i]
    }
    path = parts[1]
    for (i = 1; i <= depth; i++) path = path "/" kept[i]
    return path
}

# One patch changes many files, and a hook expects one Write or Edit for each.
function each_patched_file(patch,    lines, count, i, line, path, action, before, after, files) {
    count = split(patch, lines, /(\\r)?\\n/)
    for (i = 1; i <= count; i++) {
        line = lines[i]
        if (match(line, /^( |\\t)*[*][*][*] ((Add|Update|Delete) File|Move to): */)) {
            # A file that is moved is changed at both of its paths.
            if (path != "") patched_file(action, path, before, after)
            action = substr(line, 1, RLENGTH) ~ /Add|Move/ ? "Write" : "Edit"
            path = substr(line, RLENGTH + 1)
            sub(/( |\\t)+$/, "", path)
            before = after = ""
            files++
        } else {
            if (line ~ /^[ -]/) before = before substr(line, 2) "\001n"
            if (line ~ /^[ +]/) after = after substr(line, 2) "\001n"
        }
    }
    if (path != "") patched_file(action, path, before, after)
    return files
}

function patched_file(tool, path, before, after,    file) {
    if (!is_listed(tool) && !(tool == "Edit" && is_listed("MultiEdit"))) return
    set_text(file, "file_path", absolute(path))
    if (tool == "Edit") set(file, "old_string", quote(before))
    set(file, tool == "Edit" ? "new_string" : "content", quote(after))
    set_text(payload, "tool_name", tool)
    set_text(payload, "harness_tool_name", "apply_patch")
    set(payload, "tool_input", serialize(file))
    print serialize(payload)
}

# Gemini CLI fetches every address in a prompt, and a hook expects one `url`.
function each_url(prompt,    urls) {
    if ("url" in input) return 0
    while (match(prompt, /[Hh][Tt][Tt][Pp][Ss]?:\/\/[^ \001\\]+/)) {
        set_text(input, "url", substr(prompt, RSTART, RLENGTH))
        prompt = substr(prompt, RSTART + RLENGTH)
        set(payload, "tool_input", serialize(input))
        print serialize(payload)
        urls++
    }
    return urls
}

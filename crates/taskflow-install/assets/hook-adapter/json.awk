# Just enough JSON. An object is an array from each key to its value's JSON text.
#
# Text is kept masked: in an escape, \001 stands for the backslash and \002 for the quote. So every
# quote that is left starts or ends a string, and no gsub has to write a backslash, on which awks
# disagree.

BEGIN {
    KEYS = "\003"
    harness = ENVIRON["HARNESS"]
    event = ENVIRON["EVENT"]
}

function mask(json) {
    gsub(/\\\\/, "\001\001", json)
    gsub(/\\"/, "\001\002", json)
    # A shell script's `echo` easily leaves a lone backslash, or a line break, in a string.
    gsub(/\\[^\/bfnrtu]/, "\001&", json)
    gsub(/[\003-\037]/, " ", json)
    return json
}

# Plain text as the inside of a JSON string.
function escape(plain) {
    gsub(/[\001-\010\013-\037]/, "", plain)
    gsub(/\\/, "\001\001", plain)
    gsub(/"/, "\001\002", plain)
    gsub(/\n/, "\001n", plain)
    gsub(/\t/, "\001t", plain)
    return plain
}

function quote(inside) { return "\"" inside "\"" }

# Fills `object` from masked JSON, and says whether that was one whole object.
function parse(json, object,    pieces, count, i, j, c, depth, key, value, is_closed) {
    split("", object)
    if (json !~ /^ *[{]/) return 0
    count = split(json, pieces, "\"")
    for (i = 1; i <= count; i++) {
        if (i % 2 == 0) {
            value = value quote(pieces[i])
            continue
        }
        for (j = 1; j <= length(pieces[i]); j++) {
            c = substr(pieces[i], j, 1)
            if (c == " ") continue
            if (is_closed) return 0
            if (depth == 1 && c == ":") {
                key = substr(value, 2, length(value) - 2)
                value = ""
            } else if (depth == 1 && (c == "," || c == "}")) {
                set(object, key, value)
                value = ""
                is_closed = c == "}"
            } else {
                if (depth > 0) value = value c
                if (c == "{" || c == "[") depth++
                if (c == "}" || c == "]") depth--
            }
        }
    }
    return is_closed
}

function get(object, key) { return (key in object) ? object[key] : "" }

# The inside of the string at `key`, or nothing if that is no string.
function text(object, key,    value) {
    value = get(object, key)
    return value ~ /^"/ ? substr(value, 2, length(value) - 2) : ""
}

# An empty `value` sets nothing.
function set(object, key, value) {
    if (value == "") return
    if (!(key in object)) object[KEYS] = get(object, KEYS) KEYS key
    object[key] = value
}

function set_text(object, key, inside) { if (inside != "") set(object, key, quote(inside)) }

# Gives `key` the value at `source`, unless it has one.
function alias(object, key, source) { if (!(key in object)) set(object, key, get(object, source)) }

function serialize(object,    keys, count, i, json) {
    count = split(get(object, KEYS), keys, KEYS)
    for (i = 2; i <= count; i++) json = json (i > 2 ? "," : "") quote(keys[i]) ":" object[keys[i]]
    return "{" json "}"
}

# Fills `table` from words such as `key=value`.
function pairs(words, table,    list, count, i, pair) {
    count = split(words, list, " ")
    for (i = 1; i <= count; i++) {
        split(list[i], pair, "=")
        table[pair[1]] = pair[2]
    }
}

# What Copilot calls the arguments of Claude Code's tools.
function own_arguments(table) {
    if (harness == "opencode") {
        pairs("file_path=filePath old_string=oldString new_string=newString", table)
        pairs("replace_all=replaceAll", table)
        return
    }
    pairs("file_path=path content=file_text old_string=old_str new_string=new_str", table)
    pairs("subagent_type=agent_type", table)
}

# Reports each #include that breaks the layering. See check-layers, which sets the variables.
BEGIN {
    count = split(layers, names, " ")
    for (i = 1; i <= count; i++) rank[names[i]] = i
}

function refuse(why) {
    print FILENAME ":" FNR ": " why
    broken = 1
}

function exists(path,    line, found) {
    found = (getline line <path) >= 0
    close(path)
    return found
}

function check_core(header, quoted,    folder) {
    folder = header
    sub(/\/.*/, "", folder)
    if (folder == "sinew") {
        if (header == "sinew/io.h") refuse("the core may not use libsinew_io")
        if (header == "sinew/view.h") refuse("the core may not use libsinew_view")
        if (header == "sinew/gpu.h") refuse("the core may not use libsinew_gpu")
        if (header ~ /^sinew\/(osc|vmc)/) refuse("the core may not use libsinew_vmc")
    } else if (header ~ /\.\./ || (quoted && !(folder in rank))) {
        refuse("include the core's headers as \"layer/file.h\", not " header)
    } else if (folder in rank) {
        if (rank[folder] > rank[layer]) refuse(layer " may not include " header ", which is above it")
    } else if (header !~ ("^(" system_headers ")\\.h$")) {
        refuse("<" header "> is not among the system headers that the core may use")
    }
}

FNR == 1 {
    split(FILENAME, parts, "/")
    in_core = parts[1] == "src"
    layer = parts[2]
    if (in_core && !(layer in rank)) refuse("src/" layer " is not in the list of layers")
}

/^[ \t]*#[ \t]*include[ \t]*["<]/ {
    match($0, /["<][^">]+/)
    header = substr($0, RSTART + 1, RLENGTH - 1)
    if (in_core)
        check_core(header, substr($0, RSTART, 1) == "\"")
    else if (header ~ /(^|\/)src\// || (header !~ /^\.\./ && exists("src/" header)))
        refuse("only the core may include " header "; use the public API")
    next
}

# <stdio.h> and <unistd.h> are there for snprintf and sysconf, so what else they offer goes by name.
in_core && $0 ~ ("(^|[^A-Za-z0-9_.>])(" file_calls ")\\(|[(, ](stdin|stdout|stderr)[,)]") {
    refuse("the core may not touch files")
}

END { exit broken }

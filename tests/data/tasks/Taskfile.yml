# Every task only touches files. A test runs them.
version: "3"
includes:
  sub: {taskfile: sub, dir: sub, vars: {GIVEN: given}}
env:
  OUTER: outer
vars:
  NAME: plain
  JOINED: "{{.NAME}}-joined"
  SHELL_MADE: {sh: echo made}
tasks:
  default: touch default
  values:
    vars: {LOCAL: local}
    cmds:
      - touch {{.NAME}} {{.JOINED}} {{.SHELL_MADE}} l-{{.LOCAL}} $OUTER {{.MODE | default "usual"}}
      - touch {{if eq .MODE "x"}}is-x{{else}}not-x{{end}}
  called: touch called-{{.NAME}}
  calls:
    deps: [default, {task: called, vars: {NAME: dep}}]
    cmds:
      - task: called
        vars: {NAME: step}
      - defer: touch deferred
  loops:
    vars: {WORDS: c d}
    cmds:
      - {for: [a, b], cmd: "touch {{.ITEM}}"}
      - {for: {var: WORDS, as: WORD}, cmd: "touch {{.WORD}}"}
  done:
    status: [test -d sub]
    cmds: [touch again]
  checked:
    preconditions: [{sh: test -f missing}]
    cmds: [touch checked]
  stops:
    cmds:
      - {cmd: "false", ignore_error: true}
      - |
        touch reached
        false
        touch not-reached
      - touch nor-this
  inside: {dir: sub, cmds: [touch inside]}
  make-*: touch star-{{index .MATCH 0}}
  hidden: {internal: true, cmds: [touch hidden]}
  extra: touch {{.CLI_ARGS}}
  needs: {requires: {vars: [WHO]}, cmds: [touch needs]}

// Written by `monban install opencode`. It hands OpenCode's events to monban, which decides everything.
import { spawn } from "node:child_process"
import { homedir } from "node:os"

const settings = {}

// Resolves to monban's answer, and rejects if monban is missing, fails or takes too long.
const run = (program, event, seconds) => new Promise((resolve, reject) => {
  const child = spawn(program.replace(/^~/, homedir()), ["hook", "--agent", "opencode"])
  const timer = setTimeout(() => child.kill("SIGKILL"), seconds * 1000)
  for (const end of ["error", "close"]) child.on(end, () => clearTimeout(timer))
  const printed = { stdout: "", stderr: "" }
  for (const name of ["stdout", "stderr"]) child[name]?.setEncoding("utf8").on("data", (text) => (printed[name] += text))
  child.on("error", reject)
  child.on("close", (code) => (code === 0 ? resolve(printed.stdout) : reject(new Error(printed.stderr || "no answer in time"))))
  child.stdin?.on("error", () => {}).end(event)
})

export const Monban = async ({ client, directory }) => {
  const [parents, starts, heldBack, aborted] = [new Map(), new Map(), new Set(), new Set()]
  let hasWarned = false
  const tell = (message) => client?.tui?.showToast({ body: { message, variant: "warning" } })?.catch(() => {})

  const ask = async (hook, session, input, output) => {
    const isCall = hook === "tool.execute.before"
    const event = JSON.stringify({ hook, directory, parent: parents.get(session), continued: heldBack.has(session), input, output })
    let failure = settings.absent
    for (const program of settings.programs) {
      try {
        const answer = JSON.parse((await run(program, event, isCall ? 600 : 120)) || "{}")
        if (answer.notice) tell(answer.notice)
        return answer
      } catch (error) {
        if (error.code === "ENOENT") continue
        failure = `monban failed: ${error.message}`
        break
      }
    }
    if (!hasWarned) { hasWarned = true; tell(failure); console.error(failure) }
    return isCall && settings.blocks ? { reason: failure } : {}
  }

  return {
    "tool.execute.before": async (input, output) => {
      const { reason } = await ask("tool.execute.before", input.sessionID, input, output)
      if (reason) throw new Error(reason)
    },
    "tool.execute.after": async (input, output) => {
      const answer = await ask("tool.execute.after", input.sessionID, input, output)
      Object.assign(output, answer.output)
      if (answer.context && Array.isArray(output.content)) output.content.push({ type: "text", text: answer.context })
      else if (answer.context) output.output += `\n\n${answer.context}`
    },
    "chat.message": async (input) => void (await ask("chat.message", input.sessionID, input)),
    "experimental.chat.system.transform": async (input, output) => {
      const context = (await starts.get(input.sessionID))?.context
      if (context) output.system.push(context)
    },
    event: async (input) => {
      const { type, properties = {} } = input.event
      const id = properties.sessionID ?? properties.info?.id
      if (type === "session.created") {
        const parent = properties.info?.parentID
        if (parent) parents.set(id, parents.get(parent) ?? parent)
        else starts.set(id, ask("event", id, input))
      } else if (type === "session.deleted" && !parents.has(id)) {
        await ask("event", id, input)
      } else if (type === "session.error") {
        aborted.add(id)
      } else if (type === "session.idle" && !aborted.delete(id)) {
        const { reason } = await ask("event", id, input)
        if (!reason) return void heldBack.delete(id)
        heldBack.add(id)
        await client.session.prompt({ path: { id }, body: { parts: [{ type: "text", text: reason }] } })
      }
    },
  }
}

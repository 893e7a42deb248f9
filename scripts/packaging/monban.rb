class Monban < Formula
  desc "$description"
  version "$version"
  license "$license"

$downloads
  def install
    bin.install "monban"
    doc.install "THIRD-PARTY-LICENSES"
    generate_completions_from_executable(bin/"monban", "completions")
    system bin/"monban", "man", "--out", man1
  end

  def caveats
    "Run `monban install` to register it in your coding agents."
  end

  test do
    event = '{"tool_name":"Bash","tool_input":{"command":"git push --force origin main"}}'
    assert_match "deny", pipe_output("#{bin}/monban hook", event, 0)
  end
end

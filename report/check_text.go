package report

import "ringcheck/check"

func checkText(out output, r *check.Result, style Style) {
	verdict, rest := verdictWords(r)
	out.print(style.paint(bold, subject(r)), " ", style.paint(classOf(r).ink(), verdict), rest, "\n\n")
	for _, f := range findings(r) {
		outcome := style.paint(red, "FAILS")
		if f.Holds {
			outcome = style.paint(cyan, "holds")
		}
		out.print("  ", outcome, "  ", f.Name, ": ", f.Claim, "\n")
	}
	if len(r.Checked) > 0 {
		out.print("\n")
	}
	for _, f := range facts(r) {
		out.print("  ", alignLeft(f.Label+":", len("Configurations: ")), f.Text, "\n")
	}
	for _, x := range exhibits(r) {
		out.print("\n", style.paint(bold, x.caption), "\n")
		traceText(out, x, style)
	}
}

package page

import "context"

// Job is some work that will follow a scan.
type Job string

// The jobs. Each is named for a function whose module imports all that the job needs.
const (
	Examining  Job = "examine"
	Describing Job = "describe"
	Comparing  Job = "compareFill"
	Carrying   Job = "carry"
	Locating   Job = "mark"
	AskingTree Job = "readRoles"
	Outlining  Job = "outline"
)

// Prepare installs the code for jobs, which saves them a round trip each.
func (d *Document) Prepare(ctx context.Context, jobs ...Job) error {
	names := make([]string, len(jobs))
	for i, job := range jobs {
		names[i] = string(job)
	}
	return d.world.Install(ctx, names...)
}

// DeferNothing has each job's code sent whole. Otherwise the parts for rarer pages, such
// as those with a cover, cost two round trips when they are first needed.
func (d *Document) DeferNothing() { d.world.DeferNothing() }

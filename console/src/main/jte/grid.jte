@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Pages.DagHeading
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.Page
@import dev.belfry.console.query.RunQueries.RunInfo
@import java.util.List
@import java.util.Map
@param Frame frame
@param DagHeading heading
@param List<RunInfo> runs
@param Page<String> tasks
@param Map<List<String>, String> cells
@param Boolean mayHaveOlder
@template.part.dagLayout(frame = frame, heading = heading, body = @`
  <section class="card">
    @if(runs.isEmpty())
      @template.part.empty(title = "No runs yet", hint = @`Each run gets a column here, and each task a row.`)
    @else
      <header class="row spread">
        <h2>Runs by logical date</h2>
        <div class="row">
          @if(mayHaveOlder)<a class="button small" href="${frame.with("to", runs.get(0).logicalDate().minusMillis(1))}">Older</a>@endif
          @if(!frame.param("to").isEmpty())<a class="button small" href="${frame.with("to", null)}">Newest</a>@endif
          <a class="button small" href="${Links.to("/runs", "dag", heading.dag().dagId())}">As a list</a>
        </div>
      </header>
      <div class="scroll">
        <table class="grid">
          <thead>
            <tr>
              <th scope="row">Run</th>
              @for(RunInfo run : runs)
                <th scope="col">
                  <p class="when">${Show.time(run.logicalDate(), heading.dag().timezone()).substring(5)}</p>
                  @template.part.mark(run.state(), Links.run(run.dagId(), run.runId()), run.runId())
                </th>
              @endfor
            </tr>
          </thead>
          <tbody>
            @for(String task : tasks.items())
              <tr>
                <th scope="row">${task}</th>
                @for(RunInfo run : runs)
                  !{String state = cells.getOrDefault(List.of(run.runId(), task), run.hasEnded() ? null : "pending");}
                  <td>@if(state != null)@template.part.mark(state, Links.task(run.dagId(), run.runId(), task), task)@endif</td>
                @endfor
              </tr>
            @endfor
          </tbody>
        </table>
      </div>
      @template.part.pager(frame, tasks)
    @endif
  </section>
`)

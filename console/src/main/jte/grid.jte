@import dev.belfry.console.pages.DagPages
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.Page
@import dev.belfry.console.query.RunInfo
@import java.util.List
@import java.util.Map
@param Frame frame
@param DagPages.Heading heading
@param Page<RunInfo> page
@param List<RunInfo> runs
@param Page<String> tasks
@param Map<String, Map<String, String>> cells
@template.part.dagLayout(frame = frame, heading = heading, body = @`
  <section class="card">
    @if(page.total() != null && page.total() == 0)
      @template.part.empty(title = "No runs yet", hint = @`Each run gets a column here, and each task a row.`)
    @else
      <header class="row spread">
        <h2>${Show.total(page, "run")} <span class="soft">by logical date</span></h2>
        <div class="row">
          @if(page.nextCursor() != null)<a class="button small" data-key="older" href="${frame.with("runs", page.nextCursor())}">Older</a>@endif
          @if(page.previousCursor() != null)
            <a class="button small" data-key="newer" href="${frame.with("runs", page.previousCursor())}">Newer</a>
            <a class="button small" data-key="newest" href="${frame.with("runs", null)}">Newest</a>
          @endif
          <a class="button small" href="${Links.to("/runs", "dag", heading.dag().dagId())}">As a list</a>
        </div>
      </header>
      <div class="scroll from-end">
        <table class="grid">
          <thead>
            <tr>
              <th scope="row">Run</th>
              @for(RunInfo run : runs)
                <th scope="col" data-key="${run.runId()}">
                  <p class="when">${Show.time(run.logicalDate(), heading.dag().timezone()).substring(5)}</p>
                  @template.part.runMark(run)
                </th>
              @endfor
            </tr>
          </thead>
          <tbody>
            @for(String task : tasks.items())
              <tr data-key="${task}">
                <th scope="row" title="${task}">${task}</th>
                @for(RunInfo run : runs)
                  !{String state = cells.get(run.runId()).get(task);}
                  <td data-key="${run.runId()}">@if(state != null)@template.part.mark(state, Links.task(run.dagId(), run.runId(), task), task)@endif</td>
                @endfor
              </tr>
            @endfor
          </tbody>
        </table>
      </div>
      @template.part.pager(frame, tasks, "task")
    @endif
  </section>
`)

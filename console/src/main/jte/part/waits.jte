@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.DagQueries.DagInfo
@import dev.belfry.console.query.WaitQueries.RootCause
@import dev.belfry.console.query.WaitQueries.WaitInfo
@import java.util.List
@param List<WaitInfo> waits
@param DagInfo dag
@param String runId = null
@param int unlisted = 0
@if(!waits.isEmpty())
  <section id="why" class="note ${waits.stream().anyMatch(WaitInfo::blocked) ? "blocked" : "queued"}">
    <h2>Why it is waiting</h2>
    <ul>
      @for(WaitInfo wait : waits)
        !{RootCause root = wait.rootCause();}
        <li>
          @if(wait.taskId() != null)<a href="${Links.task(dag.dagId(), runId, wait.taskId())}"><b>${wait.taskId()}</b></a>: @endif${Show.inZone(wait.reason(), dag.timezone())}.
          @if(wait.awaited() != null)See @template.part.places(List.of(wait.awaited()), dag.dagId(), runId)@endif
          @if(wait.pool() != null || wait.queue() != null)<a href="/workers#${wait.pool() != null ? "pools" : "queues"}">See the ${wait.pool() != null ? "pool" : "queue"}</a>@endif
          @if(!wait.holders().isEmpty())<p>Held by @template.part.places(wait.holders(), dag.dagId(), runId)</p>@endif
          @if(wait.remedy() != null)<p>To release it: <code>${wait.remedy()}</code></p>@endif
          @if(root != null)
            <p class="root">Root cause: @template.part.places(List.of(root.place()), dag.dagId(), runId) — ${Show.inZone(root.reason(), dag.timezone())}</p>
            @if(!root.holders().isEmpty())<p>Held by @template.part.places(root.holders(), dag.dagId(), runId)</p>@endif
            @if(root.remedy() != null && !root.remedy().equals(wait.remedy()))<p>To release that: <code>${root.remedy()}</code></p>@endif
          @endif
        </li>
      @endfor
    </ul>
    @if(unlisted > 0)<p class="soft">${Show.number(unlisted)} more ${unlisted == 1 ? "task has" : "tasks have"} not ended. The table below lists them all.</p>@endif
  </section>
@endif

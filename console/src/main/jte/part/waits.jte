@import dev.belfry.console.query.StatusQueries.WaitInfo
@import java.util.List
@param List<WaitInfo> waits
@if(!waits.isEmpty())
  <section class="note ${waits.stream().anyMatch(WaitInfo::blocked) ? "blocked" : "queued"}">
    <h2>Why it is waiting</h2>
    <ul>
      @for(WaitInfo wait : waits)
        <li>
          @if(wait.taskId() != null)<b>${wait.taskId()}</b>: @endif${wait.reason()}.
          @if(wait.remedy() != null)To release it: <code>${wait.remedy()}</code>@endif
        </li>
      @endfor
    </ul>
  </section>
@endif

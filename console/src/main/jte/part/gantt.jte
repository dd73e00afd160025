@import dev.belfry.console.pages.Gantt
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.TaskQueries.AttemptInfo
@import dev.belfry.console.query.TaskQueries.Miss
@import java.time.Duration
@import java.util.List
@param Gantt gantt
@param String taskId
@param List<Miss> misses
<svg>
  @for(AttemptInfo attempt : gantt.of(taskId))
    @for(Duration at : gantt.at(attempt.startDate()).stream().toList())
      <rect class="bar ${attempt.state()}" x="${gantt.x(at)}" width="${gantt.width(attempt)}" y="13" height="13" rx="3"><title>attempt ${attempt.attempt()}: ${Show.words(attempt.state())}</title></rect>
    @endfor
  @endfor
  @for(Gantt.Line line : gantt.lines())<line class="limit ${line.name()}" x1="${gantt.x(line.at())}" x2="${gantt.x(line.at())}" y2="100%"/>@endfor
  @for(Miss miss : misses)
    @for(Duration at : gantt.at(miss.dueAt()).stream().toList())
      <line class="miss" x1="${gantt.x(at)}" x2="${gantt.x(at)}" y1="6" y2="33"><title>its own ${miss.kind()}</title></line>
    @endfor
  @endfor
</svg>

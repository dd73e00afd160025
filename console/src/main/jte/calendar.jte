@import dev.belfry.console.pages.DagPages
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.RunCalendar
@import dev.belfry.console.pages.Show
@import dev.belfry.model.timetable.PlannedSlot
@import java.time.YearMonth
@import java.util.List
@param Frame frame
@param DagPages.Heading heading
@param YearMonth middle
@param List<RunCalendar.Sheet> months
@param List<PlannedSlot> slots
!{String zone = heading.dag().timezone();}
@template.part.dagLayout(frame = frame, heading = heading, body = @`
  <section class="card">
    <header class="row spread">
      <p class="row soft">
        @for(String state : List.of("success", "failed", "skipped"))<span class="mark ${state}" aria-hidden="true">${Show.glyph(state)}</span>${state}@endfor
        <span class="mark holiday"></span>holiday <span class="dot"></span>slot to come
      </p>
      <div class="row">
        <a class="button small" href="${frame.with("month", middle.minusMonths(3))}">Earlier</a>
        <a class="button small" href="${frame.with("month", null)}">Today</a>
        <a class="button small" href="${frame.with("month", middle.plusMonths(3))}">Later</a>
      </div>
    </header>
    <div class="months padded">
      @for(RunCalendar.Sheet month : months)
        <section>
          <h2>${month.title()}</h2>
          <div class="month">
            @for(String name : List.of("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"))<abbr title="${name}">${name.substring(0, 2)}</abbr>@endfor
            @for(int blank = 0; blank < month.blanks(); blank++)<span></span>@endfor
            @for(RunCalendar.Day day : month.days())
              <a class="day${day.today() ? " today" : ""}${day.holiday() ? " holiday" : ""}" href="${day.runs().isEmpty() ? null : day.link()}" data-date="${day.date().toString()}" title="${day.description()}" aria-label="${day.description()}">
                ${day.date().getDayOfMonth()}
                <span class="marks">
                  @for(String state : day.runs().keySet())<span class="mark ${state}">${Show.glyph(state)}</span>@endfor
                  @if(day.skipped())<span class="mark skipped">${Show.glyph("skipped")}</span>@endif
                  @for(int dot = 0; dot < Math.min(day.future(), RunCalendar.MAX_DOTS); dot++)<span class="dot"></span>@endfor
                  @if(day.future() > RunCalendar.MAX_DOTS)+@endif
                </span>
              </a>
            @endfor
          </div>
        </section>
      @endfor
    </div>
  </section>
  @if(!slots.isEmpty())
    <section class="card scroll">
      <table>
        <thead><tr><th>Next logical dates</th><th>Due</th><th>Data from</th><th>Data to</th></tr></thead>
        <tbody>
          @for(PlannedSlot slot : slots)
            <tr><td>${Show.time(slot.logicalDate(), zone)}</td><td>@template.part.ago(slot.runAfter())</td><td>${Show.time(slot.intervalStart(), zone)}</td><td>${Show.time(slot.intervalEnd(), zone)}</td></tr>
          @endfor
        </tbody>
      </table>
    </section>
  @endif
`)

@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.model.text.EventWords
@import dev.belfry.schemas.Event
@import java.util.List
@param List<Event> events
@param String zone
@param boolean withSource
<div class="scroll">
  <table>
    <tbody>
      @for(Event event : events)
        !{var words = new EventWords(event.toMap());}
        <tr data-key="${event.id()}">
          <td class="soft">${Show.time(event.occurredAt(), zone)}</td>
          @if(withSource)<th><a class="id" href="${Links.dag(event.dagId())}">${event.dagId()}</a></th>@endif
          <td class="wide">
            <span class="mark ${Show.tone(words)}" aria-hidden="true">${Show.glyph(Show.tone(words))}</span>
            ${words.headline()}@if(!words.detail().isEmpty())<span class="soft">: ${words.detail()}</span>@endif
          </td>
          @if(withSource)<td>@if(words.has("run_id"))<a class="id" href="${Links.run(event.dagId(), words.text("run_id"))}">${words.text("run_id")}</a>@endif</td>@endif
        </tr>
      @endfor
    </tbody>
  </table>
</div>

@import dev.belfry.commands.CommandResult
@import dev.belfry.commands.Verdict
@import dev.belfry.console.pages.ActionPages.Deed
@import dev.belfry.console.pages.ActionPages.Input
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import java.util.List
@import java.util.Map
@import java.util.Optional
@param Frame frame
@param Deed deed
@param Map<String, String> fixed
@param List<Input> inputs
@param Optional<CommandResult> preview
@param String commandId
!{String dag = fixed.getOrDefault("dag", ""); String back = dag.isEmpty() ? "/" : Links.run(dag, fixed.get("run"));}
@template.part.layout(frame = frame, title = deed.label, live = false, body = @`
  <div class="narrow">
    <header>
      <a href="${back}">${dag} ${fixed.getOrDefault("run", "")}</a>
      <h1>${deed.label} ${fixed.getOrDefault("task", "")}</h1>
    </header>
    @if(preview.isPresent())
      !{CommandResult result = preview.get(); boolean possible = result.getVerdict() == Verdict.APPLIED;}
      <%-- It sends what was previewed, whatever has been typed below since. --%>
      <form class="note ${possible ? "running" : result.getVerdict() == Verdict.REFUSED ? "failed" : "queued"}" method="post" action="${deed.path()}">
        <h2>${possible ? "Nothing has changed yet. This is what confirming will do" : result.getVerdict() == Verdict.REFUSED ? "The scheduler refuses this" : "This would change nothing"}</h2>
        <p>${org.apache.commons.lang3.StringUtils.capitalize(result.getMessage())}${result.getDetails().isEmpty() ? "." : ":"}</p>
        @if(!result.getDetails().isEmpty())<ul>@for(String detail : result.getDetails())<li>${detail}</li>@endfor</ul>@endif
        <input type="hidden" name="csrf" value="${frame.visitor().csrf()}">
        <input type="hidden" name="command_id" value="${commandId}">
        @for(var field : fixed.entrySet())<input type="hidden" name="${field.getKey()}" value="${field.getValue()}">@endfor
        @for(Input input : inputs)<input type="hidden" name="${input.name()}" value="${input.value()}">@endfor
        <div class="row">
          @if(possible)<button class="primary" name="confirm" value="yes" autofocus>Confirm</button>@endif
          <a class="button" href="${back}">Go back</a>
        </div>
      </form>
    @endif
    @if(!inputs.isEmpty())
      <form class="card padded form" method="post" action="${deed.path()}">
        <input type="hidden" name="csrf" value="${frame.visitor().csrf()}">
        @for(var field : fixed.entrySet())<input type="hidden" name="${field.getKey()}" value="${field.getValue()}">@endfor
        @for(Input input : inputs)
          <label>
            ${input.label()}
            @if(input.choices().isEmpty())
              <input name="${input.name()}" value="${input.value()}" autocomplete="off">
            @else
              <select name="${input.name()}">@for(String choice : input.choices())<option selected="${choice.equals(input.value())}">${choice}</option>@endfor</select>
            @endif
            @if(!input.hint().isEmpty())<small>${input.hint()}</small>@endif
          </label>
        @endfor
        <div class="row"><button class="${preview.isPresent() ? "" : "primary"}" name="preview">Preview</button></div>
      </form>
    @endif
  </div>
`)

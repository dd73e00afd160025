@import dev.belfry.console.pages.Frame
@param Frame frame
@param String message
!{boolean missing = message.startsWith("there is no run");}
@template.part.layout(frame = frame, title = "Cannot show this", live = missing, body = @`
  <section class="card" data-missing>
    @template.part.empty(title = org.apache.commons.lang3.StringUtils.capitalize(message), hint = @`@if(missing)If it was only just created, it will appear in a moment. @endif<a href="/">Go to the home page</a>`)
  </section>
`)

@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Show
@import java.util.List
@param Frame frame
@param List<String> states
<select name="state" aria-label="State">
  <option value="">All states</option>
  @for(String state : states)<option value="${state}" selected="${state.equalsIgnoreCase(frame.param("state"))}">${Show.words(state)}</option>@endfor
</select>

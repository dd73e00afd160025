@import dev.belfry.console.pages.Links
@import dev.belfry.console.query.Attention
@import dev.belfry.console.query.Trouble
@import java.util.List
@param Trouble kind
@param List<Attention.Item> items
<div class="scroll">
  <table>
    <tbody>
      @for(Attention.Item item : items)
        <tr data-key="${item.dagId()}/${item.runId() == null ? item.text() : item.runId()}">
          <th class="wide"><a href="${Links.of(kind, item)}">${item.dagId()}</a> <small>${item.text()}</small></th>
          <td class="soft"><span class="id">${item.runId()}</span></td>
          <td>@if(item.at() != null)@template.part.ago(item.at())@endif</td>
        </tr>
      @endfor
    </tbody>
  </table>
</div>

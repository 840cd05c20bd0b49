package dev.driftgate.model;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An object's attachments while it is built: one for each slot, with new ones merged into order.
 */
final class AttachmentSet {
  private final ImmutableList<Attachment> earlier;
  private @Nullable Map<List<Object>, Attachment> bySlot;

  AttachmentSet(ImmutableList<Attachment> sorted) {
    earlier = sorted;
  }

  void put(Attachment attachment) {
    if (bySlot == null) {
      bySlot = new HashMap<>();
    }
    bySlot.put(attachment.slot(), attachment);
  }

  /** The same text as the slot's {@code toString}, which is slow for an optional. */
  private static String text(List<Object> slot) {
    StringJoiner text = new StringJoiner(", ", "[", "]");
    for (Object part : slot) {
      text.add(
          part instanceof Optional<?> value && value.isPresent()
              ? "Optional[" + value.get() + "]"
              : part.toString());
    }
    return text.toString();
  }

  ImmutableList<Attachment> sorted() {
    if (bySlot == null) {
      return earlier;
    }
    List<Map.Entry<String, Attachment>> added = new ArrayList<>();
    bySlot.forEach((slot, attachment) -> added.add(Map.entry(text(slot), attachment)));
    added.sort(Map.Entry.comparingByKey());
    List<String> texts = Lists.transform(earlier, attachment -> text(attachment.slot()));
    ImmutableList.Builder<Attachment> all = ImmutableList.builder();
    int next = 0;
    for (Map.Entry<String, Attachment> entry : added) {
      int found = Collections.binarySearch(texts, entry.getKey());
      int place = Math.max(next, found < 0 ? -found - 1 : found);
      // Two slots may have one text.
      while (place > next && texts.get(place - 1).equals(entry.getKey())) {
        place--;
      }
      all.addAll(earlier.subList(next, place));
      for (next = place; next < texts.size() && texts.get(next).equals(entry.getKey()); next++) {
        if (!bySlot.containsKey(earlier.get(next).slot())) {
          all.add(earlier.get(next));
        }
      }
      all.add(entry.getValue());
    }
    return all.addAll(earlier.subList(next, earlier.size())).build();
  }
}

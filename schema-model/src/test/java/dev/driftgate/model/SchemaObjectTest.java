package dev.driftgate.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SchemaObjectTest {
  private static final Attribute<Long> SIZE = Attribute.number("SIZE", 1);
  private static final Kind CRATE =
      Kind.of("CRATE", Namespace.RELATION, Kind.Trait.HAS_COLUMNS).with(SIZE);
  private static final Column ID = Column.of("ID", DataType.Scalar.of("INT"));

  private static SchemaObject.Builder crate() {
    return SchemaObject.builder(CRATE, ObjectName.of("D", "S", "C")).column(ID);
  }

  @Test
  void locationsHintsAndFactsTakeNoPartInEquality() {
    Location place = new Location("c.sql", 3, 1);
    SchemaObject annotated =
        crate()
            .columns(List.of(ID.toBuilder().location(place).renamedFrom("OLD").build()))
            .location(place)
            .renamedFrom(ObjectName.of("OLD"))
            .fact(Facts.ROWS, 7L)
            .build();

    assertThat(annotated).isEqualTo(crate().build()).hasSameHashCodeAs(crate().build());
  }

  @Test
  void aStatedDefaultEqualsAnOmittedOne() {
    assertThat(crate().set(SIZE, 1L).build())
        .isEqualTo(crate().build())
        .isNotEqualTo(crate().set(SIZE, 2L).build());
  }

  @Test
  void theOrderOfConstraintsDoesNotMatter() {
    Constraint key = Constraint.primaryKey(List.of("ID"));
    Constraint unique = Constraint.unique(List.of("ID"));

    assertThat(crate().constraint(key).constraint(unique).build())
        .isEqualTo(crate().constraint(unique).constraint(key).build());
  }

  @Test
  void anotherKindsAttributeIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> crate().set(Attribute.flag("SECURE"), true));
  }

  @Test
  void aBuiltObjectDoesNotFollowItsBuilder() {
    SchemaObject.Builder builder = crate();
    SchemaObject built = builder.build();

    builder.columns(List.of()).set(SIZE, 5L);

    assertThat(built).isEqualTo(crate().build());
  }

  @Test
  void laterAttachmentsTakeTheirPlaceInTheOrder() {
    SchemaObject earlier = crate().attachments(List.of(tag("b"), tag("d"), tag("f"))).build();
    List<Attachment> later = List.of(tag("g"), tag("d").withValue("new"), tag("c"), tag("a"));
    SchemaObject.Builder edited = earlier.toBuilder();
    later.forEach(edited::attach);

    assertThat(edited.build().attachments())
        .containsExactly(
            tag("a"), tag("b"), tag("c"), tag("d").withValue("new"), tag("f"), tag("g"));
  }

  private static Attachment tag(String label) {
    return Attachment.labelled(
        new Attachment.Type("TAG", Optional.empty(), Attachment.Role.LABELLED),
        Optional.empty(),
        label);
  }
}

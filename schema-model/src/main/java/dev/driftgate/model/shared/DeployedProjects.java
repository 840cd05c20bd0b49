package dev.driftgate.model.shared;

import com.google.common.collect.ImmutableList;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import java.util.List;
import java.util.Optional;

/**
 * The baselines that a warehouse or a snapshot keeps, one for each project that deploys to it.
 *
 * @param unreadable present if there is a record that could not be read; there are then no projects
 */
public record DeployedProjects(List<DeployedProject> projects, Optional<Gap> unreadable) {

  public static final DeployedProjects NONE = new DeployedProjects(List.of(), Optional.empty());

  public DeployedProjects {
    projects = ImmutableList.copyOf(projects);
  }

  public static DeployedProjects unreadable(String reason, Location location) {
    return new DeployedProjects(List.of(), Optional.of(Gap.named("baseline", reason, location)));
  }
}

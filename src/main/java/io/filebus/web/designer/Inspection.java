package io.filebus.web.designer;

import io.filebus.bus.RefusedException;
import io.filebus.catalog.Finding;
import io.filebus.catalog.Sample;
import io.filebus.catalog.Samples;
import io.filebus.fault.Faults;
import io.filebus.layout.Layout;
import io.filebus.project.InvalidException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A sample, and what detection last made of it. */
public final class Inspection {
    private final Samples samples;
    private @Nullable Sample sample;
    private @Nullable Finding finding;
    private String error = "";

    Inspection(Samples samples) {
        this.samples = samples;
    }

    void use(@Nullable Sample next, @Nullable Finding known) {
        sample = next;
        finding = known;
        error = "";
    }

    /** After a fault the earlier finding stays, so that the tree and the lines are there to mend it with. */
    Optional<Finding> inspect(Layout given) {
        Optional<Finding> found = complete(given);
        found.ifPresent(next -> finding = next);
        return found;
    }

    /** Completes a layout from the sample, and leaves the finding as it is. */
    Optional<Finding> complete(Layout given) {
        error = "";
        try {
            return sample == null ? Optional.empty() : Optional.of(samples.detect(sample, given));
        } catch (IOException | RefusedException | InvalidException e) {
            error = Faults.explain(e);
            return Optional.empty();
        }
    }

    Optional<Finding> finding() {
        return Optional.ofNullable(finding);
    }

    public boolean hasSample() {
        return sample != null;
    }

    /** Why the sample could not be looked at; else empty. */
    public String error() {
        return error;
    }

    public List<String> evidence() {
        return finding == null ? List.of() : finding.detection().notes();
    }

    public String lines() {
        return finding == null ? "" : String.join("\n", finding.lines());
    }
}

package dev.assay.orchestration.round;

import dev.assay.workflow.message.HostName;
import dev.assay.workflow.verification.Boundary;
import java.util.List;

/** One side of a dispute, and the boundaries that it has signed. */
record Party(HostName host, boolean isTrainer, List<Boundary> claims) {

    Boundary at(int index) {
        return claims.stream()
                .filter(claim -> claim.index() == index)
                .findFirst()
                .orElseThrow();
    }

    Party claiming(List<Boundary> others) {
        return new Party(host, isTrainer, others);
    }
}

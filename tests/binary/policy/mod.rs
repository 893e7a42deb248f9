//! Policy files and a team's own rules.

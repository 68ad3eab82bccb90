// One Kekulé form, whatever the version of RDKit. SELFIES are written from it, and so it decides which
// neighbors a seed gives. RDKit's own choice changed in 2026.03.
#include <algorithm>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

#include <GraphMol/GraphMol.h>
#include <GraphMol/MolOps.h>

#include "sillage-chem/src/rdkit/bridge.h"

namespace sillage {
namespace {

// How many neighbors each atom has once the side chains are cut off.
std::vector<unsigned int> core_degrees(const RDKit::ROMol &mol) {
  std::vector<unsigned int> degrees;
  std::vector<const RDKit::Atom *> ends;
  for (const auto *atom : mol.atoms()) {
    degrees.push_back(atom->getDegree());
    if (degrees.back() == 1) {
      ends.push_back(atom);
    }
  }
  for (std::size_t next = 0; next < ends.size(); ++next) {
    for (const auto *neighbor : mol.atomNeighbors(ends[next])) {
      if (--degrees[neighbor->getIdx()] == 1) {
        ends.push_back(neighbor);
      }
    }
  }
  return degrees;
}

// The atoms of each ring system, breadth first from its first atom at which the core does not branch.
std::vector<const RDKit::Atom *> ring_atoms(const RDKit::ROMol &mol) {
  const auto &rings = *mol.getRingInfo();
  const auto degrees = core_degrees(mol);
  std::vector<const RDKit::Atom *> order;
  std::vector<bool> seen(mol.getNumAtoms());
  const auto visit = [&](const RDKit::Atom *atom) {
    if (!seen[atom->getIdx()]) {
      seen[atom->getIdx()] = true;
      order.push_back(atom);
    }
  };
  std::size_t next = 0;
  for (const bool may_branch : {false, true}) {
    for (const auto *start : mol.atoms()) {
      if (rings.numAtomRings(start->getIdx()) > 0 && (may_branch || degrees[start->getIdx()] == 2)) {
        visit(start);
      }
      for (; next < order.size(); ++next) {
        for (const auto *bond : mol.atomBonds(order[next])) {
          if (rings.numBondRings(bond->getIdx()) > 0) {
            visit(bond->getOtherAtom(order[next]));
          }
        }
      }
    }
  }
  return order;
}

// Gives each `unpaired` one of `atoms`, in turn, the first double bond that leaves a way for the rest.
bool pair_off(const RDKit::ROMol &mol, std::span<const RDKit::Atom *const> atoms, std::vector<bool> &unpaired,
              std::vector<std::uint8_t> &orders) {
  const auto first = std::ranges::find_if(atoms, [&](const auto *atom) { return bool(unpaired[atom->getIdx()]); });
  if (first == atoms.end()) {
    return true;
  }
  const auto atom = (*first)->getIdx();
  for (const auto *bond : mol.atomBonds(*first)) {
    const auto other = bond->getOtherAtomIdx(atom);
    if (bond->getBondType() == RDKit::Bond::AROMATIC && unpaired[other]) {
      unpaired[atom] = unpaired[other] = false;
      if (pair_off(mol, {first + 1, atoms.end()}, unpaired, orders)) {
        orders[bond->getIdx()] = 2;
        return true;
      }
      unpaired[atom] = unpaired[other] = true;
    }
  }
  return false;
}

} // namespace

std::vector<std::uint8_t> kekule_form(const RDKit::RWMol &mol) {
  // Every form gives a double bond to the same atoms, so RDKit's shows which they are.
  RDKit::RWMol any(mol);
  RDKit::MolOps::Kekulize(any);
  std::vector<bool> unpaired(mol.getNumAtoms());
  std::vector<std::uint8_t> orders;
  for (const auto *bond : mol.bonds()) {
    const auto *localized = any.getBondWithIdx(bond->getIdx());
    const bool moves = bond->getBondType() == RDKit::Bond::AROMATIC && localized->getBondType() == RDKit::Bond::DOUBLE;
    if (moves) {
      unpaired[bond->getBeginAtomIdx()] = unpaired[bond->getEndAtomIdx()] = true;
    }
    orders.push_back(moves ? 1 : static_cast<std::uint8_t>(localized->getBondTypeAsDouble()));
  }
  if (!pair_off(mol, ring_atoms(mol), unpaired, orders)) {
    throw std::invalid_argument("an aromatic ring has no Kekulé form");
  }
  return orders;
}

} // namespace sillage

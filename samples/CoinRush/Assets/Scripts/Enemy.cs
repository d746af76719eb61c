using UnityEngine;

namespace CoinRush
{
    public class Enemy : MonoBehaviour
    {
        [SerializeField] private float speed = 3f;
        [SerializeField] private float sightRange = 12f;
        [SerializeField] private LayerMask obstacles;

        private bool isPaused;

        private void OnEnable()
        {
            GameEvents.Paused += OnPaused;
        }

        private void Update()
        {
            if (isPaused) return;
            Chase(Targets.FindPlayer());
        }

        private void Chase(Player player)
        {
            if (player == null) return;
            Vector3 toPlayer = player.transform.position - transform.position;
            if (toPlayer.magnitude > sightRange) return;
            if (Physics.Raycast(transform.position, toPlayer, obstacles)) return;
            transform.position += toPlayer.normalized * (speed * Time.deltaTime);
        }

        private void OnMouseDown()
        {
            Destroy(gameObject);
        }

        private void OnPaused(bool paused)
        {
            isPaused = paused;
            transform.position += Vector3.up * (paused ? -1f : 1f);
        }
    }
}
